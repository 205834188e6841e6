// The queue, next first, and the crawl's counts.
import { el, fill, setText } from "./dom.js";
import { clipped, number } from "./format.js";

const COUNTS = ["visited", "queued", "skipped", "lost"];

export class QueueStrip {
  constructor(player) {
    this.player = player;
    this.entries = el("div.entries", { role: "list", "aria-label": "Queue, next first" });
    this.values = Object.fromEntries(COUNTS.map((name) => [name, el("b", { "data-count": name })]));
    const counts = COUNTS.map((name) => el(`span.${name}`, {}, this.values[name], ` ${name}`));
    this.root = el("div.queue", {}, el("span.heading", {}, "Queue"), this.entries, el("div.counts", {}, ...counts));
  }

  draw({ queue, counts }) {
    const { names, labels } = this.player.replay;
    const entries = queue
      .slice(0, 14)
      .map((page) => el("span", { role: "listitem", title: names[page] }, clipped(labels[page], 22)));
    fill(this.entries, ...(entries.length ? entries : [el("i", {}, "empty")]));
    const values = { ...counts, lost: counts.falsePositives + counts.cutOff };
    for (const name of COUNTS) setText(this.values[name], number(values[name]));
  }
}
