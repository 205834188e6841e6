// @ts-check
// One method through a run: its answer, its figures and its insides at any step.
import { countUpTo, Fold } from "./fold.js";
import { HASHES_SENT, NOBODY, VERDICTS } from "./payload.js";

const MOST_BITS_DRAWN = 640;
const DENSITY_CELLS = 192; // A larger array is drawn as a density map of this many cells.

export class Track {
  #fold;

  /**
   * @param {import("./payload.js").TrackData} data
   * @param {boolean} hasCells  whether its slots are bits, and not rows
   */
  constructor(data, hasCells) {
    this.data = data;
    this.mostBytes = /** @type {Int32Array} */ (data.bytes).reduce((most, each) => Math.max(most, each), 1);
    this.cells = data.bits <= MOST_BITS_DRAWN ? data.bits : DENSITY_CELLS;
    const { slot, value } = data.changes;
    let size = hasCells ? this.cells : 0;
    if (!hasCells) for (let i = 0; i < slot.length; i++) size = Math.max(size, slot[i] + 1);
    // After the slots come two counts: how many are taken, and how many have ever been.
    const first = new Int32Array(size + 2).fill(hasCells ? 0 : NOBODY, 0, size);
    this.#fold = new Fold(first, (state, change) => {
      const gain = value[change] === NOBODY ? -1 : 1;
      if (hasCells) state[this.cellOf(slot[change])] += gain;
      else state[slot[change]] = value[change];
      state[size] += gain;
      if (!hasCells) state[size + 1] = Math.max(state[size + 1], slot[change] + 1);
    });
    if (hasCells) first[size + 1] = size;
  }

  /** @param {number} bit */
  cellOf(bit) {
    return Math.floor((bit * this.cells) / this.data.bits);
  }

  /** @param {number} step */
  verdict(step) {
    return VERDICTS[this.data.verdicts[step - 1] ?? 0];
  }

  /** @param {number} step */
  figures(step) {
    const { measured, sampled, bytes, payloadBits, collisions, mistakes } = this.data;
    const latest = countUpTo(measured, step) - 1;
    return {
      bytes: bytes[latest],
      payloadBytes: payloadBits[latest] / 8,
      measuredAt: sampled && latest < measured.length - 1 ? measured[latest] : step,
      collisions: countUpTo(collisions, step),
      falsePositives: countUpTo(mistakes, step),
    };
  }

  /**
   * The page in each row, or the bits set in each cell; and how many rows or bits are taken.
   * @param {number} step
   */
  insides(step) {
    const state = this.#fold.after(countUpTo(this.data.changes.step, step));
    return { slots: state.subarray(0, state[state.length - 1]), taken: state[state.length - 2] };
  }

  /**
   * The slots that a page takes or would take, where URLs can share them.
   * @param {number} page
   */
  slotsOf(page) {
    const { slots, hashes } = this.data;
    return [...new Set(slots?.subarray(page * hashes, (page + 1) * hashes))].sort((a, b) => a - b);
  }

  /**
   * One of a page's first hashes in decimal, or "" if Python didn't send it.
   * @param {number} page
   * @param {number} nth  from 0
   */
  hashOf(page, nth) {
    const { hashHalves, hashes } = this.data;
    if (!hashHalves) return "";
    const at = 2 * (page * Math.min(hashes, HASHES_SENT) + nth);
    return `${BigInt(hashHalves[at] >>> 0) + (BigInt(hashHalves[at + 1] >>> 0) << 32n)}`;
  }

  /**
   * Who holds a slot at a step, and since when.
   * @param {number} slot
   * @param {number} step
   */
  holder(slot, step) {
    const { changes } = this.data;
    const change = changes.slot.subarray(0, countUpTo(changes.step, step)).lastIndexOf(slot);
    return { slot, page: changes.value[change] ?? NOBODY, step: changes.step[change] ?? 0 };
  }

  /**
   * The slots that a step changed.
   * @param {number} step
   */
  changedAt(step) {
    const { changes } = this.data;
    return changes.slot.subarray(countUpTo(changes.step, step - 1), countUpTo(changes.step, step));
  }
}
