// @ts-check
// Where a student is in a lesson, and what they have answered. No DOM.

/**
 * @typedef {{step: number, text: string, method?: ?string}} Stop
 * @typedef {Stop & {
 *   shownAt: number, kind: "click_page" | "click_bit" | "choices" | "number", choices: string[],
 *   right: (number | string)[], within: number, reason: string,
 * }} Ask
 * @typedef {Stop & {role: "question" | "stop" | "ask" | "answer", ask?: Ask}} Place
 * @typedef {{question: string, answer: string, stops: Stop[], asks: Ask[]}} Lesson
 */

/** The same words with another right answer are another question. */
const keyOf = (/** @type {Ask} */ { text, right }) => JSON.stringify([text, right]);

/** @type {(ask: Ask, given: number | string) => boolean} */
export function isRight({ right, within }, given) {
  return right.some(
    (each) => each === given || (within > 0 && Math.abs(Number(given) - Number(each)) <= within * Number(each)),
  );
}

export class Course {
  /**
   * @param {Lesson} lesson
   * @param {number} lastStep
   * @param {Record<string, number | string>} answers  kept from before a change or a reload
   */
  constructor({ question, answer, stops, asks }, lastStep, answers) {
    this.asks = asks;
    this.answers = answers;
    /** @type {Place[]} */
    this.places = [
      { role: "question", step: 0, text: question },
      ...stops.map((stop) => /** @type {Place} */ ({ role: "stop", ...stop })),
      ...asks.map((ask) => /** @type {Place} */ ({ role: "ask", ...ask, ask })),
      { role: "answer", step: lastStep, text: answer },
    ];
    this.places.sort((a, b) => a.step - b.step);
    this.at = 0;
  }

  /**
   * The place that a step shows, if any. Several can share a step, so the one last visited holds while it can.
   * @param {number} step
   */
  placeAt(step) {
    const held = this.places[this.at];
    if (held && (held.step === step || (held.ask?.shownAt === step && this.given(held.ask) !== undefined))) return held;
    this.at = this.places.findIndex((place) => place.step === step);
    return this.places.at(this.at < 0 ? Infinity : this.at);
  }

  /**
   * Goes one place on or back, and gives its step.
   * @param {number} step
   * @param {number} direction
   */
  move(step, direction) {
    const { places } = this;
    if (this.placeAt(step)) this.at = Math.max(0, Math.min(this.at + direction, places.length - 1));
    else if (direction > 0) this.at = places.findIndex((place) => place.step > step);
    else this.at = places.findLastIndex((place) => place.step < step);
    return places[this.at].step;
  }

  /** @param {Ask} ask */
  given(ask) {
    return /** @type {number | string | undefined} */ (this.answers[keyOf(ask)]);
  }

  /** @type {(ask: Ask, given: number | string) => void} Only the first answer counts. */
  give(ask, given) {
    this.answers[keyOf(ask)] ??= given;
  }

  get score() {
    const answered = this.asks.filter((ask) => this.given(ask) !== undefined);
    return {
      asked: this.asks.length,
      answered: answered.length,
      right: answered.filter((ask) => isRight(ask, this.given(ask) ?? "")).length,
    };
  }
}
