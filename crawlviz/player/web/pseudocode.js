// The crawl in a few lines, with the line of this step lit.
import { el, reuseChildren, setAttribute, setText } from "./dom.js";

/** Each line has its text, and the step that lights it. */
const PROGRAMS = {
  queue: [
    ["offer each start page", "start"],
    ["while the queue is not empty:"],
    ["  page = fetch(take from the queue)", "fetch"],
    ["  for each link on page:"],
    ["    if seen(link): skip it", "skip"],
    ["    else: remember it and queue it", "queue"],
  ],
  fetch: [
    ["queue each start page", "start"],
    ["while the queue is not empty:"],
    ["  url = take from the queue"],
    ["  if seen(url): skip it", "skip"],
    ["  else: remember it and fetch it", "fetch"],
    ["    queue each of its links", "queue"],
  ],
  none: [
    ["queue each start page", "start"],
    ["while the queue is not empty:"],
    ["  page = fetch(take from the queue)", "fetch"],
    ["  queue each of its links", "queue"],
  ],
};

export class Pseudocode {
  title = "The crawl";
  root = el("div.code");

  constructor(player) {
    this.player = player;
  }

  draw({ event, step }) {
    const { driver, checkAt, fetchSteps } = this.player.replay;
    const program = PROGRAMS[driver === "none" ? "none" : checkAt];
    const doing = event && (step < (fetchSteps[0] ?? Infinity) ? "start" : event.kind);
    reuseChildren(this.root, program.length, () => el("div")).forEach((line, i) => {
      setText(line, program[i][0]);
      setAttribute(line, "aria-current", program[i][1] === doing);
    });
  }
}
