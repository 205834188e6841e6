// @ts-check
// The cycle that a link closes: its target already leads to its source, by links checked before it.
import { NOBODY } from "./payload.js";

const MOST_LINKS_SEARCHED = 30_000; // More would take too much of a frame.
const UNMET = -2;

export class Cycles {
  #source;
  #firstInto;
  #nextInto;
  #page;

  /**
   * @param {{page: ArrayLike<number>, source: ArrayLike<number>}} links  at each step
   * @param {number} pages
   * @param {(step: number) => boolean} isCheck
   */
  constructor({ page, source }, pages, isCheck) {
    this.#page = page;
    this.#source = source;
    // For each page, a chain of the steps that check a link into it, from the earliest.
    this.#firstInto = new Int32Array(pages);
    this.#nextInto = new Int32Array(page.length + 1);
    for (let step = page.length; step > 0; step--) {
      if (source[step - 1] === NOBODY || !isCheck(step)) continue;
      this.#nextInto[step] = this.#firstInto[page[step - 1]];
      this.#firstInto[page[step - 1]] = step;
    }
  }

  /**
   * The pages of a shortest one, from the link's target round to its source. Empty if there is none.
   * @param {number} step  a check of a link
   */
  closedAt(step) {
    const [target, source] = [this.#page[step - 1], this.#source[step - 1]];
    const nextPage = new Int32Array(this.#firstInto.length).fill(UNMET);
    nextPage[source] = NOBODY;
    const met = [source];
    for (let i = 0, searched = 0; i < met.length && nextPage[target] === UNMET; i++) {
      for (let at = this.#firstInto[met[i]]; at && at < step; at = this.#nextInto[at]) {
        if (++searched > MOST_LINKS_SEARCHED) return [];
        const linker = this.#source[at - 1];
        if (nextPage[linker] !== UNMET) continue;
        nextPage[linker] = met[i];
        met.push(linker);
      }
    }
    const cycle = [];
    for (let at = nextPage[target] === UNMET ? NOBODY : target; at !== NOBODY; at = nextPage[at]) cycle.push(at);
    return cycle;
  }
}
