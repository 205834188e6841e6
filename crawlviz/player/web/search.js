// Finds pages by name, lost ones first. It is also the way to a page's story from the keyboard.
import { el, fill } from "./dom.js";
import { clipped } from "./format.js";
import { say } from "./words/messages.js";

const MOST_MATCHES = 30;

export class Search {
  #listed = [];

  constructor(player) {
    this.player = player;
    const attributes = { type: "search", "aria-label": say("search.field"), placeholder: say("search.placeholder") };
    this.field = el("input", { ...attributes, oninput: () => player.draw() });
    this.matches = el("div.matches");
    this.root = el("div", { onkeydown: (event) => this.#press(event) }, this.field, this.matches);
  }

  #press(event) {
    const stops = [this.field, ...this.matches.querySelectorAll("button")];
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(by || (event.key === "Enter" && event.target === this.field))) return;
    event.preventDefault();
    if (by) stops[stops.indexOf(event.target) + by]?.focus();
    else stops[1]?.click();
  }

  draw() {
    const { replay } = this.player;
    const { end, names, labels } = replay;
    const text = this.field.value.trim().toLowerCase();
    this.title = say("search.title");
    if (this.#listed[0] === replay && this.#listed[1] === text) return;
    this.#listed = [replay, text];

    const isTyped = (page) => [names[page], labels[page]].some((name) => name.toLowerCase() === text);
    const rank = (page) => (isTyped(page) ? -1 : ({ falsePositive: 0, cutOff: 1 }[end.stateOf(page)] ?? 2));
    const found = [...names.keys()].filter((page) => [names[page], labels[page]].some((name) => name.toLowerCase().includes(text)));
    const rows = found
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, MOST_MATCHES)
      .map((page) => {
        const state = el("small", {}, say(`state.${end.stateOf(page)}`));
        return el("button", { title: names[page], onclick: () => this.player.reveal(page) }, clipped(labels[page], 32), state);
      });
    const remark = found.length > MOST_MATCHES ? say("search.many") : found.length ? "" : say("search.nothing");
    fill(this.matches, ...rows, el("p", {}, el("small", {}, remark)));
  }
}
