// The insides of the methods that keep rows: URLs, fingerprints, buckets or table rows.
import { el, reuseChildren, setAttribute, setText } from "./dom.js";
import { clipped, number, plural } from "./format.js";
import { countUpTo } from "./replay.js";

const COLUMNS = 2;
const ROW_EM = 1.22; // As in panels.css.

/** For each method: how many rows it has, which one is lit, a row's text, and a caption. */
const CONTENTS = {
  set: (view) => urlRows(view, () => "", `${plural(view.stored, "URL")}, found in one look-up`),
  list: (view) => urlRows(view, (index) => `${index}`, workCaption(view)),
  file: (view) => urlRows(view, (index) => `${index + 1}`, workCaption(view)),

  sqlite(view) {
    const { replay, frame } = view;
    const flag = (index) => (frame.fetches[replay.checked(index)] ? "done" : "pending");
    const pending = view.stored - frame.counts.visited;
    return urlRows(
      view,
      flag,
      `${plural(view.stored, "row")}: ${number(frame.counts.visited)} done, ${number(pending)} pending`,
    );
  },

  md5({ method, frame, label, stored }) {
    const kept = method.owners.slice(0, frame.known).filter((owner, index) => owner === index);
    return {
      count: kept.length,
      lit: frame.check ? kept.indexOf(method.owners[frame.check.index]) : -1,
      row: (i) => [method.fingerprints[kept[i]].slice(0, 6), label(kept[i])],
      caption: `${plural(stored - method.falsePositives[frame.figures], "fingerprint")} of ${plural(method.bits, "bit")}`,
    };
  },

  hashtable(view) {
    const { method, frame, label } = view;
    const { size, buckets } = method.tables.find((table) => table.size >= frame.known);
    const chain = (bucket) => {
      const members = [];
      for (let i = buckets.indexOf(bucket); i >= 0 && i < frame.known; i = buckets.indexOf(bucket, i + 1))
        members.push(i);
      return members.map((index) => label(index, members.length > 1 ? 10 : 20)).join(" → ");
    };
    return {
      count: size,
      lit: frame.check ? buckets[frame.check.index] : -1,
      row: (bucket) => [`${bucket}`, chain(bucket)],
      caption: frame.isTotals ? plural(view.stored, "URL") : `${plural(size, "bucket")}; ${workCaption(view)}`,
    };
  },
};

function urlRows({ frame, label }, tag, caption) {
  return { count: frame.known, lit: frame.check?.index ?? -1, row: (index) => [tag(index), label(index)], caption };
}

function workCaption({ replay, method, frame }) {
  let total = 0;
  for (let i = countUpTo(replay.checkSteps, frame.step) - 1; i >= 0; i--) total += method.work[i];
  const now = frame.check ? `, ${number(method.work[frame.check.serial])} now` : "";
  return `${number(total)} ${method.workUnit} ${frame.isTotals ? "in the steps played" : "so far"}${now}`;
}

export class Rows {
  #height = 0;

  constructor(player, name) {
    this.player = player;
    this.name = name;
    this.grid = el("div.rows");
    this.caption = el("div.caption");
    this.root = el("div.insides", {}, this.grid, this.caption);
    new ResizeObserver(([{ contentRect }]) => {
      this.#height = contentRect.height;
      player.draw();
    }).observe(this.grid);
  }

  draw(frame) {
    const { replay, theme } = this.player;
    const { count, lit, row, caption } = (CONTENTS[this.name] ?? CONTENTS.set)({
      replay,
      frame,
      method: replay.methods[this.name],
      stored: frame.isTotals ? replay.totals.checked : frame.known,
      label: (index, letters = 20) => clipped(replay.labels[replay.checked(index)], letters),
    });
    // Rows are shown a screenful at a time, so they don't shift at every step.
    const room = COLUMNS * Math.max(1, Math.floor(this.#height / (ROW_EM * theme.size) + 0.05));
    const anchor = lit >= 0 ? lit : this.name === "hashtable" ? 0 : count - 1;
    const first = Math.max(0, Math.min(anchor - (anchor % room), count + (count % COLUMNS) - room));
    const cells = reuseChildren(this.grid, Math.min(room, count - first), () => el("div", {}, el("small"), el("span")));
    cells.forEach((cell, i) => {
      row(first + i).forEach((text, part) => setText(cell.children[part], text));
      setAttribute(cell, "class", first + i === lit ? "lit" : "");
    });
    setText(this.caption, caption);
  }
}
