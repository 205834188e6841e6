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
  }

  /**
   * The end of the turn that is `turns` away. From within a turn, its own end is the first one ahead.
   * @param {number} step
   * @param {number} turns
   */
  endFrom(step, turns) {
    const { fetchSteps, lastStep } = this.#replay;
    const begun =
      turns > 0 ? Math.max(1, countUpTo(fetchSteps, step + 1)) + turns - 1 : countUpTo(fetchSteps, step) + turns;
    return begun < 1 ? 0 : begun < fetchSteps.length ? fetchSteps[begun] - 1 : lastStep;
  }

  /**
   * The turn that a step is in, if any: its page, its first and last steps, and what its links came to.
   * @param {number} step
   */
  at(step) {
    const { fetchSteps, lastStep, run, driver } = this.#replay;
    const begun = countUpTo(fetchSteps, step);
    if (!begun) return null;
    const [first, last] = [fetchSteps[begun - 1], (fetchSteps[begun] ?? lastStep + 1) - 1];
    const kinds = run.kind.subarray(first, last);
    const queued = kinds.filter((kind) => kind === QUEUE).length;
    const mistakes = driver?.track.data.mistakes ?? [];
    // A page is lost once, however often it is refused.
    const lost = kinds.includes(MISTAKE) ? countUpTo(mistakes, last) - countUpTo(mistakes, first) : 0;
    const links = run.page.subarray(first, run.checkAt === "queue" ? last : first + queued);
    return { page: run.page[first - 1], first, last, links, queued, lost, seen: kinds.length - queued - lost };
  }
}
