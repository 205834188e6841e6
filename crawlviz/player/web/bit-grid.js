// The insides of a bitmap or Bloom filter: a cell for each bit, or a density map for a large array.
import { el, setAttribute, setText, Surface } from "./dom.js";
import { clipped, number, percent, plural } from "./format.js";

const MARGIN = 2; // Room for the outline of a cell at the edge.

export class BitGrid {
  pointedCell = -1;

  constructor(player, name) {
    this.player = player;
    this.name = name;
    this.surface = new Surface("bits", () => player.draw());
    this.fullness = el("span");
    this.chance = el("span", { title: "Projected chance that the next new URL is a false positive" });
    this.root = el("div.insides", {}, this.surface.canvas, el("div.caption", {}, this.fullness, this.chance));
    this.surface.canvas.addEventListener("pointermove", (event) => this.#point(event));
    this.surface.canvas.addEventListener("pointerleave", () => this.#point({}));
    this.surface.canvas.addEventListener("click", () => player.inspector.tell(player.spotlight.pointed?.page));
  }

  draw(frame, verdict) {
    const { replay, theme } = this.player;
    const method = replay.methods[this.name];
    const { bits, hashes, bitsSet, chance, finalCells } = method;
    const cells = finalCells.length;
    const size = `${plural(bits, "bit")}${hashes > 1 ? `, k = ${hashes}` : ""}`;
    const pointed = this.pointedCell >= 0 && this.#describeCell(this.pointedCell, frame);
    setText(this.fullness, pointed || `${size}, ${percent(bitsSet[frame.figures] / bits)} full`);
    setText(this.chance, pointed ? "" : `projected error ${percent(chance[frame.figures])}`);
    const hint = `Each cell stands for about ${number(Math.round(bits / cells))} bits. A stronger colour is fuller.`;
    setAttribute(this.root, "title", cells < bits ? hint : "");
    if (!this.surface.width) return;

    const context = this.surface.clear();
    this.#arrange(cells);
    const counts = frame.isTotals ? finalCells : this.#countByCell(frame.known);
    const byCount = Map.groupBy(counts.keys(), (cell) => counts[cell]);
    for (const [count, group] of byCount) {
      const share = Math.min(1, (count * cells) / bits);
      if (count) this.#paint(context, group, theme[this.name], 0.2 + 0.8 * share, theme.paper);
      else this.#paint(context, group, theme.line, 0.6, theme.muted);
    }
    const spotlit = this.player.spotlitBits(this.name);
    for (const bit of spotlit ?? []) {
      const cell = Math.floor((bit * cells) / bits);
      this.#light(context, cell, counts[cell] ? theme.ink : theme.link);
    }
    for (const { bit, owner } of frame.check && !spotlit ? replay.probes(this.name, frame.check.index) : []) {
      const setNow = frame.check.isFirst && owner === frame.check.index;
      const colour = verdict === "mistake" ? theme.lost : setNow ? theme.current : theme.skipped;
      this.#light(context, Math.floor((bit * cells) / bits), colour);
    }
  }

  #point({ offsetX, offsetY }) {
    const inside = ({ x, y, width, height }) =>
      offsetX >= x && offsetX <= x + width + 1 && offsetY >= y && offsetY <= y + height + 1;
    const cell = this.boxes?.findIndex(inside) ?? -1;
    if (cell === this.pointedCell) return;
    this.pointedCell = cell;
    const [first] = cell < 0 ? [] : this.#settersOf(cell, this.player.frame);
    this.player.pointAt(first && this.player.replay.checked(first.check), true);
    this.player.draw();
  }

  /** Each bit of a cell that is set by now, with the first check that set it. */
  #settersOf(cell, { known }) {
    const { places, owners, hashes } = this.player.replay.methods[this.name];
    this.#countByCell(known);
    return this.cellSetBy.flatMap((set, i) =>
      set === cell && i < known * hashes ? { bit: places[i], check: owners[i] } : [],
    );
  }

  #describeCell(cell, frame) {
    const { replay } = this.player;
    const { bits, finalCells } = replay.methods[this.name];
    const [first, ...others] = this.#settersOf(cell, frame);
    if (!first && frame.isTotals && finalCells[cell]) return "Set after the steps that are played";
    if (!first) return finalCells.length === bits ? `Bit ${cell} is clear` : "These bits are clear";
    const who = `${clipped(replay.labels[replay.checked(first.check)], 22)} at step ${number(replay.firstChecks.step[first.check])}`;
    return `Bit ${first.bit}: set by ${who}${others.length ? `; ${others.length} more here` : ""}`;
  }

  #light(context, cell, colour) {
    const { theme } = this.player;
    const { x, y, width, height } = this.boxes[cell];
    this.#paint(context, [cell], colour, 1, theme.paper);
    Object.assign(context, { strokeStyle: theme.ink, lineWidth: 2 });
    context.strokeRect(x - 1, y - 1, width + 2, height + 2);
  }

  #paint(context, cells, colour, alpha, ink) {
    const boxes = cells.map((cell) => this.boxes[cell]);
    Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
    for (const { x, y, width, height } of boxes) context.fillRect(x, y, width, height);
    Object.assign(context, { fillStyle: ink, globalAlpha: 1 });
    const { size, font } = this.player.theme;
    if (boxes[0].width < size || boxes[0].height < size * 0.7 || this.boxes.length > 128) return;
    Object.assign(context, { font: font(0.68), textAlign: "center", textBaseline: "middle" });
    boxes.forEach(({ x, y, width, height }, i) => context.fillText(cells[i], x + width / 2, y + height / 2 + 0.5));
  }

  #arrange(cells) {
    const key = [cells, this.surface.width, this.surface.height].join();
    if (key !== this.arrangedFor) this.boxes = arrange(cells, this.surface);
    this.arrangedFor = key;
  }

  #countByCell(known) {
    const { bits, hashes, places, finalCells } = this.player.replay.methods[this.name];
    const counts = new Int32Array(finalCells.length);
    if (this.places !== places) {
      this.places = places;
      const seen = new Set();
      this.cellSetBy = places.map((bit) =>
        seen.has(bit) || !seen.add(bit) ? -1 : Math.floor((bit * counts.length) / bits),
      );
    }
    for (let i = 0; i < known * hashes; i++) if (this.cellSetBy[i] >= 0) counts[this.cellSetBy[i]]++;
    return counts;
  }
}

/** A box for each cell, as large as will fit. Columns come in eights, so that bytes line up. */
function arrange(cells, surface) {
  let best = null;
  for (let columns = 8; columns <= 160; columns += 8) {
    const width = (surface.width - 2 * MARGIN) / columns;
    const height = Math.min(width, (surface.height - 2 * MARGIN) / Math.ceil(cells / columns));
    const score = Math.min(width / 1.3, height);
    if (!best || score > best.score) best = { columns, width, height, score };
  }
  const { columns, width, height } = best;
  return Array.from({ length: cells }, (_, cell) => {
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    const [x, y, right, bottom] = [column * width, row * height, (column + 1) * width, (row + 1) * height].map(
      Math.round,
    );
    return { x: x + MARGIN, y: y + MARGIN, width: right - x - 1, height: bottom - y - 1 };
  });
}
