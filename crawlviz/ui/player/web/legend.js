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
  unreachable: ["unreachable", "No path leads to it from the start"],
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
    const items = Object.entries(STATES)
      .filter(([state]) => state !== "unreachable" || replay.totals.unreachable)
      .map(([state, [word, meaning]]) =>
        el("span", { role: "listitem", title: meaning }, sprite(state, theme.size * 0.48, theme), word),
      );
    fill(this.root, ...items);
  }

  draw() {}
}
