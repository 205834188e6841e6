// What the marks on the graph mean.
import { el, fill } from "./dom.js";
import { sprite } from "./marks.js";

export const STATES = {
  undiscovered: ["undiscovered", "No link to it has been checked yet"],
  queued: ["queued", "Waiting to be fetched"],
  current: ["current", "Fetched, and its links are being checked"],
  visited: ["visited", "Fetched"],
  skipped: ["skipped", "A link to it is skipped. The number on a page counts its skips"],
  falsePositive: ["false positive", "New, but the driver took it for seen, so it is never fetched"],
  cutOff: ["cut off", "Every way to it leads through a false positive"],
  starved: ["starved", "Never gets its turn, because other pages are fetched again and again"],
  unreachable: ["unreachable", "No path leads to it from the start"],
  cycle: ["closes a cycle", "The link's target already leads to its source"],
};

export class Legend {
  root = el("div.legend", { role: "list", "aria-label": "Legend" });

  constructor(player) {
    this.player = player;
  }

  load() {
    this.restyle();
  }

  restyle() {
    const { theme, replay } = this.player;
    if (!theme || !replay) return;
    const absent = replay.driver === "none" ? ["skipped", "falsePositive", "cutOff"] : ["starved"];
    if (!replay.totals.unreachable) absent.push("unreachable");
    const items = Object.entries(STATES)
      .filter(([state]) => !absent.includes(state))
      .map(([state, [word, meaning]]) =>
        el("span", { role: "listitem", title: meaning }, sprite(state, theme.size * 0.48, theme), word),
      );
    fill(this.root, ...items);
  }

  draw() {}
}
