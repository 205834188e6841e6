// @ts-check
// The state after any number of changes, found by going on from the nearest checkpoint.

const FEWEST_BETWEEN_CHECKPOINTS = 2048;

/**
 * How many of the ascending `steps` are at or before `step`.
 * @param {ArrayLike<number>} steps
 * @param {number} step
 */
export function countUpTo(steps, step) {
  let [low, high] = [0, steps.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (steps[middle] <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Fold {
  #checkpoints;
  #spacing;
  #apply;

  /**
   * @param {Int32Array} first  the state before any change
   * @param {(state: Int32Array, change: number) => void} apply
   */
  constructor(first, apply) {
    this.#checkpoints = [first];
    // Copying a number is far quicker than applying a change, so neither then takes much of a frame.
    this.#spacing = Math.max(FEWEST_BETWEEN_CHECKPOINTS, first.length >> 3);
    this.#apply = apply;
  }

  /**
   * A state of the caller's own.
   * @param {number} changes
   */
  after(changes) {
    const nearest = Math.floor(changes / this.#spacing);
    for (let next = this.#checkpoints.length; next <= nearest; next++) {
      this.#checkpoints.push(this.#goOn(next - 1, next * this.#spacing));
    }
    return this.#goOn(nearest, changes);
  }

  /**
   * @param {number} checkpoint
   * @param {number} changes
   */
  #goOn(checkpoint, changes) {
    const state = this.#checkpoints[checkpoint].slice();
    for (let change = checkpoint * this.#spacing; change < changes; change++) this.#apply(state, change);
    return state;
  }
}
