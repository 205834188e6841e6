// The side panels: the featured methods always in view, one more chosen from the others, and the chart.
import { Card } from "./card.js";
import { Chart } from "./chart.js";
import { el, fill } from "./dom.js";
import { say } from "./words/messages.js";

export class Panels {
  #chosen = null;
  #driver = null;
  #names = "";
  #askedFor = null;

  constructor(player) {
    this.player = player;
    this.chart = new Chart(player);
    this.tabs = el("div.tabs", { role: "group", "aria-label": say("panel.more") });
    this.root = el("div.panels");
  }

  load() {
    const { methods, run } = this.player.replay;
    const names = methods.map(({ name, title }) => name + title).join();
    if (names !== this.#names) this.#build(methods);
    this.#names = names;
    this.cards.forEach((card, i) => card.load(methods[i]));
    this.reveal(run.driver === this.#driver ? this.#chosen : run.driver);
    this.#driver = run.driver;
  }

  #build(methods) {
    this.cards = methods.map((method) => new Card(this.player, method));
    const others = methods.filter(({ featured }) => !featured);
    // A user's own method comes last, and is what they want to see.
    this.#chosen = (methods.at(-1).featured ? others.find(({ view }) => view === "buckets") : others.at(-1)).name;
    const tab = ({ name, title }) => el("button", { value: name, onclick: () => this.#choose(name) }, title);
    fill(this.tabs, ...others.map(tab));
    const heading = el("div.heading", {}, say("panel.heading"));
    const cards = (featured) => this.cards.filter((_, i) => methods[i].featured === featured).map(({ root }) => root);
    fill(this.root, heading, ...cards(true), this.tabs, ...cards(false), this.chart.root, this.player.inspector.root);
  }

  /** Brings a method's panel into view. */
  reveal(name) {
    if (this.cards.some(({ method }) => method.name === name && !method.featured)) this.#chosen = name;
    this.shown = this.cards.filter(({ method }) => method.featured || method.name === this.#chosen);
    for (const card of this.cards) card.root.hidden = !this.shown.includes(card);
    for (const tab of this.tabs.children) tab.setAttribute("aria-pressed", tab.value === this.#chosen);
  }

  draw(frame) {
    const { replay, request, inspector } = this.player;
    const inView = this.shown.filter(({ method }) => method.featured || !inspector.open);
    for (const card of inView) card.draw(frame);
    if (this.#askedFor !== replay && inView.some(({ method }) => !method.track && !method.notRun)) {
      this.#askedFor = replay;
      request({ action: "watchAll" });
    }
    if (inspector.open) return;
    this.chart.draw(frame, this.shown.map(({ method }) => method));
  }

  #choose(name) {
    this.reveal(name);
    this.player.draw();
  }
}
