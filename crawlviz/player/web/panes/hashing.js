// @ts-check
// How the URL of this step becomes its bits: a hash, divided by the number of bits, leaves a remainder.
import { el, reuseChildren, setText } from "../dom.js";
import { clipped } from "../format.js";
import { say } from "../words/messages.js";

const MOST_LINES = 3;

export class Hashing {
  root = el("div.hashing");

  /**
   * @param {import("../replay/track.js").Track} track
   * @param {number | undefined} page
   * @param {string[]} labels
   */
  draw(track, page, labels) {
    const { hashes, bits, slots } = track.data;
    const shown = hashes > MOST_LINES ? MOST_LINES - 1 : hashes;
    const lines = [];
    if (page !== undefined && slots) {
      const own = [...slots.subarray(page * hashes, (page + 1) * hashes)];
      lines.push(say("hashing.url", { page: clipped(labels[page], 30), hashes }));
      for (const [at, bit] of own.slice(0, shown).entries()) {
        const hash = track.hashOf(page, at);
        lines.push(say(hash ? "hashing.line" : "hashing.line_unsent", { hash, nth: at + 1, bits, bit }));
      }
      if (shown < hashes) lines.push(say("hashing.rest", { bits: own.slice(shown).map(String) }));
    }
    if (!lines.length) lines.push("", say("hashing.idle", { hashes }));
    // Always as many lines, so that the bits above keep still.
    for (const [at, line] of reuseChildren(this.root, 1 + Math.min(hashes, MOST_LINES), () => el("div")).entries())
      setText(line, lines[at] ?? "");
  }
}
