// @ts-check
// The line above the player. It says what this is, or in a saved file, which run this is.
import { el, fill } from "../dom.js";
import { say } from "../words/messages.js";
import { mishapsInWords } from "../words/mishaps.js";

export class Headline {
  /** @param {any} player */
  constructor(player) {
    this.player = player;
    this.text = el("p");
    const onclick = () =>
      player.replay.mishaps.any ? player.inspector.show("mishaps") : player.request({ action: "openLesson" });
    this.button = el("button", { onclick });
    this.root = el("div.headline", {}, this.text, player.request && this.button);
  }

  load() {
    const { scene, replay, request } = this.player;
    const { driver, run } = replay;
    fill(this.button, say(replay.mishaps.any ? "headline.change" : "headline.lessons"));
    const pages = scene.names.length;
    if (!request) fill(this.text, el("b", {}, scene.title), " ", run.settingsInWords, " ", mishapsInWords(replay));
    else if (run.rules && !replay.mishaps.any) fill(this.text, el("b", {}, say("ruled.headline")));
    else if (replay.mishaps.any) fill(this.text, el("b", {}, mishapsInWords(replay)));
    else if (driver?.view !== "cells")
      fill(this.text, say("headline.rule"), " ", el("b", {}, say("headline.cost", { pages })));
    else {
      const { bytes } = driver.track.figures(0);
      const question = say(bytes < 1000 ? "headline.bytes" : "headline.size", { bytes, pages });
      fill(this.text, say("headline.rule"), " ", el("b", {}, question));
    }
  }

  draw() {
    this.root.toggleAttribute("hidden", Boolean(this.player.data.lesson));
  }
}
