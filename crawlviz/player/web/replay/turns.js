// @ts-check
// A page's turn: its fetch, and every step up to the next fetch. The start pages are offered before the first turn.
import { countUpTo } from "./fold.js";
import { KINDS } from "./payload.js";

const [QUEUE, MISTAKE] = [KINDS.indexOf("queue"), KINDS.indexOf("false_positive")];

export class Turns {
  #replay;

  /** @param {import("./replay.js").Replay} replay */
  constructor(replay) {
    this.#replay = replay;
    // A mishap is a turn of its own, so that stepping by page stops at it.
    const { fetchSteps, mishaps, lastStep } = replay;
    const breaks = mishaps.steps.flatMap((step) => [step, step + 1]).filter((step) => step <= lastStep);
    this.starts = breaks.length ? Int32Array.from(new Set([...fetchSteps, ...breaks])).sort() : fetchSteps;
  }

  /**
   * The end of the turn that is `turns` away. From within a turn, its own end is the first one ahead.
   * @param {number} step
   * @param {number} turns
   */
  endFrom(step, turns) {
    const [{ lastStep }, starts] = [this.#replay, this.starts];
    const begun = turns > 0 ? Math.max(1, countUpTo(starts, step + 1)) + turns - 1 : countUpTo(starts, step) + turns;
    return begun < 1 ? 0 : begun < starts.length ? starts[begun] - 1 : lastStep;
  }

  /**
   * The turn that a step is in, if any: its page, its first and last steps, and what its links came to.
   * @param {number} step
   */
  at(step) {
    const [{ lastStep, run, driver, mishaps }, starts] = [this.#replay, this.starts];
    const begun = countUpTo(starts, step);
    if (!begun) return null;
    const [first, last] = [starts[begun - 1], (starts[begun] ?? lastStep + 1) - 1];
    if (this.#replay.event(first).kind !== "fetch" || first + 1 === mishaps.crash) return null;
    const kinds = run.kind.subarray(first, last);
    const queued = kinds.filter((kind) => kind === QUEUE).length;
    const mistakes = driver?.track.data.mistakes ?? [];
    // A page is lost once, however often it is refused.
    const lost = kinds.includes(MISTAKE) ? countUpTo(mistakes, last) - countUpTo(mistakes, first) : 0;
    const links = run.page.subarray(first, run.checkAt === "queue" ? last : first + queued);
    return { page: run.page[first - 1], first, last, links, queued, lost, seen: kinds.length - queued - lost };
  }
}
