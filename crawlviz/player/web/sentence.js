// One plain sentence for each step: what happened, and why.
import { el, fill } from "./dom.js";
import { listed, number, plural } from "./format.js";
import { countUpTo, NOBODY } from "./replay.js";

const NEXT_IN_LINE = { bfs: "the oldest", dfs: "the newest", sorted: "the first from A to Z" };

export class Sentence {
  root = el("p.sentence", { role: "status" });

  constructor(player) {
    this.player = player;
  }

  draw(frame) {
    const { replay } = this.player;
    const words = frame.event ? this.#describe(frame) : frame.isTotals ? [] : this.#opening();
    const isLast = frame.step > 0 && frame.step === replay.lastStep;
    if (isLast && replay.driver === "none") words.splice(0, Infinity, ...this.#endingWithoutDedup());
    else if (isLast) words.push(" ", el("b", {}, this.#ending(frame)));
    else if (frame.cycle.length > 1) words.push(` That closes a cycle of ${frame.cycle.length} pages.`);
    fill(this.root, el("span", {}, ...words));
    this.root.dataset.kind = frame.event?.reason === "false_positive" ? "lost" : (frame.event?.kind ?? "");
  }

  #name = (page) => this.player.pageName(page);

  #opening() {
    const { start, driver, driverTitle, totals } = this.player.replay;
    if (!start.length)
      return [
        "This graph has no pages. Choose ",
        el("b", {}, "Page"),
        " and click the canvas, or pick a graph in the sidebar.",
      ];
    const plan =
      driver === "none"
        ? "Nothing remembers which pages were fetched."
        : `The crawler skips any URL that its driver, ${driverTitle}, says it has seen. The other methods watch.`;
    const starts = listed(start.map(this.#name), 3);
    return ["Press ", el("b", {}, "Play"), ` to crawl ${plural(totals.pages, "page")} from `, ...starts, `. ${plan}`];
  }

  #describe(frame) {
    const { replay } = this.player;
    const { kind, reason, page, source } = frame.event;
    const name = this.#name(page);
    if (kind === "fetch") {
      const times = frame.fetches[page];
      const why =
        times > 1 ? ` again: that makes ${number(times)} times.` : `, ${NEXT_IN_LINE[replay.order]} in the queue.`;
      return ["Fetch ", name, why, ...this.#watchers(frame)];
    }
    if (reason === "false_positive") return this.#mistake(frame);
    let subject = ["The start page ", name];
    if (source === page) subject = [name, " links to itself, and"];
    else if (source !== NOBODY) subject = [this.#name(source), " links to ", name, ", which"];
    if (kind === "skip" && replay.checkAt === "fetch") subject = ["Next in the queue is ", name, ", which"];
    if (kind === "skip")
      return [...subject, reason === "visited" ? " was already fetched: skip it." : " is already queued: skip it."];
    if (replay.driver === "none")
      return [...subject, " is queued, as nothing is ever skipped.", ...this.#watchers(frame)];
    if (replay.checkAt === "fetch") return [...subject, " is queued unchecked: the check comes at the fetch."];
    return [...subject, " is new: queue it.", ...this.#watchers(frame)];
  }

  #mistake({ event, check, step }) {
    const { replay } = this.player;
    const { driver, driverTitle, refusals } = replay;
    const name = this.#name(event.page);
    if (!check.isFirst)
      return [name, ` comes up again, and ${driverTitle} still takes it for seen: skipped by mistake.`];
    let cause;
    if (driver === "md5") {
      cause = ["its fingerprint is that of ", this.#name(replay.checked(replay.methods.md5.owners[check.index]))];
    } else {
      const bits = replay.probes(driver, check.index).map(({ bit }) => `${bit}`);
      cause = bits.length > 1 ? ["bits ", ...listed(bits, 4), " are already set"] : [`bit ${bits[0]} is already set`];
    }
    const count = countUpTo(refusals.step, step);
    const cutOff = refusals.cutOffSoFar[count] - refusals.cutOffSoFar[count - 1];
    const cost = cutOff ? `, which cuts off ${plural(cutOff, "more page")}.` : ".";
    return [name, " is new, but ", ...cause, `: ${driverTitle} skips it by mistake${cost}`];
  }

  #watchers(frame) {
    const { replay } = this.player;
    if (!frame.check?.isFirst) return [];
    const wrong = Object.keys(replay.methods).filter((name) => replay.verdict(name, frame) === "mistake");
    const titles = listed(wrong.map((name) => replay.methods[name].title));
    return wrong.length ? [" ", el("span.wrong", {}, ...titles, " would have skipped it by mistake.")] : [];
  }

  #endingWithoutDedup() {
    const { totals, trap, trapLength } = this.player.replay;
    const fetches = `${number(totals.fetches)} ${totals.fetches === 1 ? "fetch" : "fetches"} of ${plural(totals.visited, "page")}`;
    if (!trapLength) {
      const end = totals.queued ? `Stopped after ${fetches}. It would end` : `Done after ${fetches}. It ended`;
      return [el("b", {}, end), ", even with no dedup, because the start leads to no cycle."];
    }
    const shown =
      trapLength > 3 ? [...trap.slice(0, 2).map(this.#name), `${trapLength - 2} more`] : trap.map(this.#name);
    const round = [...shown.flatMap((name) => [name, " → "]), this.#name(trap[0])];
    return [`Stopped after ${fetches}. `, el("b", {}, "It would never end"), ": the cycle ", ...round, " traps it."];
  }

  #ending({ isTotals }) {
    const { totals, recorded } = this.player.replay;
    const lost = totals.falsePositives + totals.cutOff;
    const jump = isTotals ? `Only the first ${number(recorded)} of ${plural(totals.steps, "step")} are played. ` : "";
    if (totals.queued)
      return `${jump}Stopped after ${number(totals.fetches)} fetches, with ${number(totals.queued)} still queued.`;
    return `${jump}Done: ${plural(totals.visited, "page")} fetched, ${lost ? number(lost) : "none"} lost.`;
  }
}
