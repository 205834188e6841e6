// The insides of a bitmap or Bloom filter: a cell for each bit, or a density map for a large array.
import { el, setText, Surface } from "./dom.js";
import { number, percent, plural } from "./format.js";

export class BitGrid {
  constructor(player, name) {
    this.player = player;
    this.name = name;
    this.surface = new Surface("bits", () => player.draw());
    this.fullness = el("span");
    this.chance = el("span", { title: "Projected chance that the next new URL is a false positive" });
    this.root = el("div.insides", {}, this.surface.canvas, el("div.caption", {}, this.fullness, this.chance));
  }

  draw(frame, verdict) {
    const { replay, theme } = this.player;
    const method = replay.methods[this.name];
    const { bits, hashes, bitsSet, chance, finalCells } = method;
    const cells = finalCells.length;
    const size = `${plural(bits, "bit")}${hashes > 1 ? `, k = ${hashes}` : ""}`;
    setText(this.fullness, `${size}, ${percent(bitsSet[frame.figures] / bits)} full`);
    setText(this.chance, `projected error ${percent(chance[frame.figures])}`);
    this.root.title = cells < bits ? `Each cell is about ${number(Math.round(bits / cells))} bits; darker is fuller` : "";
    if (!this.surface.width) return;

    const context = this.surface.clear();
    this.grid = arrange(cells, this.surface);
    const counts = frame.isTotals ? finalCells : this.#countByCell(frame.known);
    const numbered = cells === bits && this.grid.width >= theme.size * 1.05 && this.grid.height >= theme.size * 0.8;
    Object.assign(context, { font: theme.font(0.68), textAlign: "center", textBaseline: "middle" });
    const paint = (cell, colour, alpha, ink) => {
      const { x, y, width, height } = this.#box(cell);
      Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
      context.fillRect(x, y, width, height);
      if (!numbered) return;
      Object.assign(context, { fillStyle: ink, globalAlpha: 1 });
      context.fillText(cell, x + width / 2, y + height / 2 + 0.5);
    };
    for (let cell = 0; cell < cells; cell++) {
      const share = Math.min(1, (counts[cell] * cells) / bits);
      if (share) paint(cell, theme[this.name], 0.2 + 0.8 * share, theme.paper);
      else paint(cell, theme.line, 0.6, theme.muted);
    }
    context.globalAlpha = 1;
    for (const { bit, owner } of frame.check ? replay.probes(this.name, frame.check.index) : []) {
      const setNow = frame.check.isFirst && owner === frame.check.index;
      const cell = Math.floor((bit * cells) / bits);
      paint(cell, verdict === "mistake" ? theme.lost : setNow ? theme.current : theme.ink, 1, theme.paper);
      this.#outline(context, cell, verdict === "mistake" ? theme.lost : theme.ink);
    }
  }

  #outline(context, cell, colour) {
    const { x, y, width, height } = this.#box(cell);
    Object.assign(context, { strokeStyle: colour, lineWidth: 2 });
    context.strokeRect(x - 1, y - 1, width + 2, height + 2);
  }

  #countByCell(known) {
    const { bits, hashes, places, finalCells } = this.player.replay.methods[this.name];
    const counts = new Int32Array(finalCells.length);
    if (this.places !== places) {
      this.places = places;
      const seen = new Set();
      this.cellSetBy = places.map((bit) => (seen.has(bit) || !seen.add(bit) ? -1 : Math.floor((bit * counts.length) / bits)));
    }
    for (let i = 0; i < known * hashes; i++) if (this.cellSetBy[i] >= 0) counts[this.cellSetBy[i]]++;
    return counts;
  }

  #box(cell) {
    const { columns, width, height } = this.grid;
    const [x, y] = [(cell % columns) * width, Math.floor(cell / columns) * height].map(Math.round);
    const [right, bottom] = [((cell % columns) + 1) * width, (Math.floor(cell / columns) + 1) * height].map(Math.round);
    return { x: x + MARGIN, y: y + MARGIN, width: right - x - 1, height: bottom - y - 1 };
  }
}

const MARGIN = 2; // Room for the outline of a cell at the edge.

/** The columns, in eights so that bytes line up, that give the largest cells. */
function arrange(cells, surface) {
  let best = null;
  for (let columns = 8; columns <= 160; columns += 8) {
    const width = (surface.width - 2 * MARGIN) / columns;
    const height = Math.min(width, (surface.height - 2 * MARGIN) / Math.ceil(cells / columns));
    const score = Math.min(width / 1.3, height);
    if (!best || score > best.score) best = { columns, width, height, score };
  }
  return best;
}
