// A page's story over the whole run: when it was found, from where, and why it was lost if it was.
import { el, fill } from "./dom.js";
import { clipped, listed, number, plural } from "./format.js";
import { STATES } from "./legend.js";
import { NOBODY } from "./replay.js";

export class Story {
  root = el("div.story");
  /** The page is held by name, since an edit may renumber it. */
  name = null;
  #told = {};

  constructor(player) {
    this.player = player;
  }

  draw(frame) {
    const { replay, spotlight } = this.player;
    if (this.#told.replay !== replay || this.#told.name !== this.name) this.#compose();
    const { page } = this.#told;
    this.title =
      page < 0 ? "This page is gone" : `${clipped(replay.labels[page], 24)}: ${STATES[frame.states[page]][0]}`;
    spotlight.story = page < 0 ? null : this.#told;
  }

  #compose() {
    const { replay } = this.player;
    const page = replay.names.indexOf(this.name);
    const refused = replay.blame[page] ? page : replay.cutOffBy[page];
    const blame = replay.blame[refused] ?? [];
    const behind = Object.keys(replay.cutOffBy).filter((each) => replay.cutOffBy[each] === refused);
    this.#told = {
      replay,
      name: this.name,
      page,
      lost: refused === undefined ? [] : [refused, ...behind.map(Number)],
      culprits: [...new Set(blame.map(([, culprit]) => culprit))],
      bits: blame.map(([bit]) => bit).filter((bit) => bit !== null),
    };
    const paragraphs = page < 0 ? [] : refused === undefined ? this.#ordinary(page) : this.#loss(page, refused);
    fill(this.root, el("p.url", {}, this.name), ...paragraphs.filter(Boolean).map((words) => el("p", {}, ...words)));
  }

  #page = (page) =>
    el("button.inline", { onclick: () => this.player.inspector.tell(page) }, this.player.pageName(page));

  #at(step) {
    if (step > this.player.replay.recorded) return ["after the steps that are played"];
    return [
      "at ",
      el("button.inline.step", { onclick: () => this.player.transport.jump(step) }, `step ${number(step)}`),
    ];
  }

  #found(page) {
    const found = this.player.replay.foundBy.get(page);
    if (!found) return null;
    return found.source === NOBODY
      ? ["A start page."]
      : ["Found ", ...this.#at(found.step), ", on ", this.#page(found.source), "."];
  }

  #skips(page) {
    const { replay } = this.player;
    const skips = replay.frame(replay.lastStep).skips[page];
    return skips ? `Skipped ${plural(skips, "time")} in all.` : "Never skipped.";
  }

  #ordinary(page) {
    const { replay } = this.player;
    const { fetchedAt, unreachable, starvedAt } = replay.pages;
    if (unreachable[page]) return [["No path leads here from the start, so no method is to blame."]];
    const times = replay.frame(replay.lastStep).fetches[page];
    let fate = [
      starvedAt[page]
        ? "Never fetched: other pages take its turn again and again. "
        : "The crawl stops before fetching it. ",
    ];
    if (times)
      fate = ["Fetched ", ...this.#at(fetchedAt[page]), times > 1 ? `, and ${number(times)} times in all. ` : ". "];
    const check = { index: replay.checkIndex.get(page), isFirst: true };
    const wrong = Object.keys(replay.methods).filter((name) => replay.verdict(name, { check }) === "mistake");
    const titles = listed(wrong.map((name) => replay.methods[name].title));
    return [
      this.#found(page),
      [...fate, this.#skips(page)],
      wrong.length && [...titles, " would have refused it by mistake."],
    ];
  }

  #loss(page, refused) {
    const { replay } = this.player;
    const when = this.#at(replay.pages.refusedAt[refused]);
    const blame = replay.blame[refused];
    const bits = blame.map(([bit]) => bit);
    const by = listed(this.#told.culprits.map(this.#page));
    const why =
      bits[0] === null
        ? ["its fingerprint is that of ", ...by]
        : [bits.length > 1 ? "its bits " : "its bit ", ...listed(bits.map(String)), " had been set by ", ...by];
    const behind = replay.behind[refused];
    const cost = behind && [`That one mistake cuts off ${plural(behind, "page")}.`];
    if (page !== refused)
      return [["Never found, because ", this.#page(refused), " was refused ", ...when, "; ", ...why, "."], cost];
    return [this.#found(page), ["Refused ", ...when, " although it was new: ", ...why, `. ${this.#skips(page)}`], cost];
  }
}
