// The queue, next first, and the crawl's counts.
import { el, reuseChildren, setAttribute, setText } from "./dom.js";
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
    reuseChildren(this.entries, queue.length, () => el("span", { role: "listitem" })).forEach((entry, i) => {
      setText(entry, clipped(labels[queue[i]], 22));
      setAttribute(entry, "title", names[queue[i]]);
    });
    const values = { ...counts, lost: counts.falsePositives + counts.cutOff };
    for (const name of COUNTS) setText(this.values[name], number(values[name]));
  }
}
