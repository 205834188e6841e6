// One plain sentence for each step: what happened, and why.
import { el, fill } from "./dom.js";
import { space } from "./words/messages.js";
import { narrate } from "./words/narration.js";

export class Sentence {
  root = el("p.sentence", { role: "status" });

  constructor(player) {
    this.player = player;
  }

  draw(frame) {
    const sentences = narrate(this.player.replay, frame, (page) => this.player.pageName(page), this.player.transport.isByPage);
    const spans = sentences.flatMap(({ words, tone }) => [space(), el("span", { class: tone }, ...words)]);
    fill(this.root, el("span", {}, ...spans.slice(1)));
    this.root.dataset.kind = frame.event?.reason === "false_positive" ? "lost" : (frame.event?.kind ?? "");
  }
}
