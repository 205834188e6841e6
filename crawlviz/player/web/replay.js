// A run, and what is true at any step of it. replay.py describes the data.

export const NOBODY = -1;
const QUEUE_SHOWN = 12;
const EVENTS = {
  q: { kind: "queue" },
  f: { kind: "fetch" },
  V: { kind: "skip", reason: "visited" },
  Q: { kind: "skip", reason: "queued" },
  X: { kind: "skip", reason: "false_positive" },
};

/** How many of the ascending `steps` are at or before `step`. */
export function countUpTo(steps, step) {
  let [low, high] = [0, steps.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (steps[middle] <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @typedef {Object} Frame  everything that the screen shows at one step
 * @property {number} step
 * @property {boolean} isTotals  the extra last step of a run too long to record
 * @property {?{kind: string, reason?: string, page: number, source: number}} event
 * @property {?{index: number, isFirst: boolean, serial: number}} check  `index` is into the first checks
 * @property {number} known  recorded first checks so far
 * @property {number} figures  the index into each method's lists of figures
 * @property {number} current  the page being read
 * @property {number[]} cycle  the pages of the cycle to outline
 * @property {string[]} states  of each page
 * @property {ArrayLike<number>} skips  of each page
 * @property {ArrayLike<number>} fetches  of each page
 * @property {number[]} queue  its first pages, next first
 * @property {Object<string, number>} counts
 */

export class Replay {
  constructor(data) {
    Object.assign(this, data);
    const { kind, page, source } = this.steps;
    this.recorded = kind.length;
    this.checkIndex = new Map(this.firstChecks.page.map((id, index) => [id, index]));
    this.fetchSteps = [];
    this.foundBy = new Map();
    this.closesCycle = new Set(this.cycleSteps);
    for (let step = 1; step <= this.recorded; step++) {
      if (kind[step - 1] === "f") this.fetchSteps.push(step);
      if (!this.foundBy.has(page[step - 1])) this.foundBy.set(page[step - 1], { step, source: source[step - 1] });
    }
  }

  /** The method whose mistakes "next mistake" visits: the driver, or else a watcher that errs. */
  get erring() {
    return [this.driver, "bloom", "bitmap", "md5"].find((name) => this.methods[name]?.mistakes?.length);
  }

  /** The scheme and host of the start page, for making up URLs on the same site. */
  get site() {
    return this.names[this.start[0]]?.match(/^\w+:\/\/[^/?#]*/)?.[0] ?? "";
  }

  /** The pages of a shortest cycle that this step's link closes, from its target round to its source. */
  cycleAt(step) {
    if (!this.closesCycle.has(step)) return [];
    const { page, source } = this.steps;
    this.linksInto ??= Map.groupBy(this.checkSteps, (at) => page[at - 1]);
    const nextPage = new Map([[source[step - 1], NOBODY]]);
    for (const to of nextPage.keys()) {
      if (nextPage.has(page[step - 1])) break;
      for (const at of this.linksInto.get(to) ?? []) {
        if (at < step && !nextPage.has(source[at - 1])) nextPage.set(source[at - 1], to);
      }
    }
    const cycle = [];
    for (let at = page[step - 1]; at >= 0; at = nextPage.get(at)) cycle.push(at);
    return cycle;
  }

  /** The page of the first check with this index. */
  checked(index) {
    return this.firstChecks.page[index];
  }

  /** @returns {Frame} */
  frame(step) {
    const isTotals = step > this.recorded;
    const known = countUpTo(this.firstChecks.step, step);
    const event = step && !isTotals ? this.#event(step) : null;
    const serial = countUpTo(this.checkSteps, step) - 1;
    const index = event && this.checkSteps[serial] === step ? this.checkIndex.get(event.page) : null;
    const lastFetch = this.fetchSteps[countUpTo(this.fetchSteps, step) - 1];
    const current = lastFetch && step < this.lastStep ? this.steps.page[lastFetch - 1] : NOBODY;
    const states = this.names.map((_, page) => (page === current ? "current" : this.#state(page, step)));
    return {
      step,
      isTotals,
      event,
      check: index === null ? null : { index, isFirst: this.firstChecks.step[index] === step, serial },
      known,
      figures: known + isTotals,
      current,
      states,
      cycle:
        step === this.lastStep && this.trap.length === this.trapLength && this.trapLength
          ? this.trap
          : this.cycleAt(step),
      ...(isTotals ? this.#finalTally() : this.#tally(step, states)),
    };
  }

  /** What a method answered at this frame: "new", "collision", "mistake", "seen", or null if not asked. */
  verdict(name, { check }) {
    const method = this.methods[name];
    if (!check || !method || method.notRun) return null;
    const grew = (counts) => counts[check.index + 1] > counts[check.index];
    if (grew(method.falsePositives)) return "mistake";
    if (!check.isFirst) return "seen";
    return grew(method.collisions) ? "collision" : "new";
  }

  /** The bits of a checked URL in a bit array, each with the first check that set it. */
  probes(name, index) {
    const { hashes, places, owners } = this.methods[name];
    const at = index * hashes;
    const byBit = new Map(places.slice(at, at + hashes).map((bit, i) => [bit, owners[at + i]]));
    return [...byBit].map(([bit, owner]) => ({ bit, owner })).sort((a, b) => a.bit - b.bit);
  }

  /** A page's bits in a bit array, whether or not it is ever checked; null if they weren't sent. */
  bitsOf(name, page) {
    if (this.checkIndex.has(page)) return this.probes(name, this.checkIndex.get(page)).map(({ bit }) => bit);
    return this.methods[name].otherPlaces[page] ?? null;
  }

  #event(step) {
    const { kind, page, source } = this.steps;
    return { ...EVENTS[kind[step - 1]], page: page[step - 1], source: source[step - 1] };
  }

  #state(page, step) {
    const { fetchedAt, refusedAt, queuedAt, cutOffAt, starvedAt, unreachable } = this.pages;
    const holds = (steps) => steps[page] > 0 && steps[page] <= step;
    if (holds(fetchedAt)) return "visited";
    if (holds(refusedAt)) return "falsePositive";
    if (holds(starvedAt)) return "starved";
    if (holds(queuedAt)) return "queued";
    if (holds(cutOffAt)) return "cutOff";
    return unreachable[page] ? "unreachable" : "undiscovered";
  }

  #tally(step, states) {
    const { kind, page } = this.steps;
    const skips = new Int32Array(states.length);
    const fetches = new Int32Array(states.length);
    const counts = { visited: 0, fetches: 0, queued: 0, skipped: 0, falsePositives: 0, cutOff: 0 };
    for (let i = 0; i < step; i++) {
      if (kind[i] === "f") {
        counts.fetches++;
        if (fetches[page[i]]++ === 0) counts.visited++;
      } else if (kind[i] !== "q") {
        counts.skipped++;
        skips[page[i]]++;
      }
    }
    const queue = [];
    const { joins, leaves } = this.queue;
    for (let i = 0; i < joins.length; i++) {
      const waiting = joins[i] <= step && (leaves[i] === 0 || leaves[i] > step);
      if (waiting && counts.queued++ < QUEUE_SHOWN) queue.push(page[joins[i] - 1]);
    }
    counts.falsePositives = countUpTo(this.refusals.step, step);
    counts.cutOff = this.refusals.cutOffSoFar[counts.falsePositives];
    return { skips, fetches, queue, counts };
  }

  #finalTally() {
    const { pageSkips, pageFetches, queue } = this.totals;
    return { skips: pageSkips, fetches: pageFetches, queue, counts: this.totals };
  }
}
