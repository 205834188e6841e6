// @ts-check
// An exact memory as textbooks draw it: the URLs still to crawl, and those crawled.
import { el, reuseChildren, setAttribute, setText } from "../dom.js";
import { clipped } from "../format.js";
import { say } from "../words/messages.js";

const MOST_ROWS = 24;

export class TwoSets {
  sets = [0, 1].map(() => el("section.card", {}, el("h3"), el("div.members")));
  root = el("div.two-sets", { hidden: "" }, ...this.sets);

  /**
   * @param {import("../replay/replay.js").Frame} frame
   * @param {import("../replay/replay.js").Replay} replay
   */
  draw(frame, { run, labels }) {
    const [waiting, done] = [frame.queue, [...labels.keys()].filter((page) => frame.fetches[page])];
    const titles = [
      say(run.checkAt === "queue" ? "sets.to_crawl" : "sets.unchecked", { count: frame.counts.queued }),
      say("sets.crawled", { count: done.length }),
    ];
    for (const [at, pages] of [waiting, done.slice(0, MOST_ROWS)].entries()) {
      const [title, members] = this.sets[at].children;
      setText(title, titles[at]);
      for (const [row, member] of reuseChildren(members, pages.length, () => el("div")).entries()) {
        setText(member, clipped(labels[pages[row]], 20));
        setAttribute(member, "data-kind", pages[row] === frame.event?.page ? frame.event.kind : "");
      }
    }
  }
}
