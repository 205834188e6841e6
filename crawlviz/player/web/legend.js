// What the marks on the graph mean.
import { el, fill } from "./dom.js";
import { sprite } from "./marks.js";
import { say } from "./words/messages.js";

const MARKS = "undiscovered queued current visited skipped falsePositive cutOff starved unreachable cycle".split(" ");

export class Legend {
  root = el("div.legend", { role: "list", "aria-label": say("control.legend") });

  constructor(player) {
    this.player = player;
  }

  load() {
    this.restyle();
  }

  restyle() {
    const { theme, replay } = this.player;
    if (!theme || !replay) return;
    const absent = replay.run.remembers ? [] : ["skipped", "falsePositive", "cutOff"];
    absent.push(...["starved", "unreachable"].filter((state) => !replay.end.counts[state]));
    const items = MARKS.filter((state) => !absent.includes(state)).map((state) => {
      const mark = sprite(state, theme.size * 0.48, theme);
      return el("span", { role: "listitem", title: say(`meaning.${state}`) }, mark, say(`state.${state}`));
    });
    fill(this.root, ...items);
  }

  draw() {}
}
