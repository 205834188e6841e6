// The side panels: three methods always in view, a fourth chosen from the other five, and the chart.
import { Card } from "./card.js";
import { Chart } from "./chart.js";
import { el, fill } from "./dom.js";

const ALWAYS_SHOWN = ["set", "bitmap", "bloom"];

export class Panels {
  #fourth = "hashtable";
  #driver = null;

  constructor(player) {
    this.player = player;
    this.chart = new Chart(player);
    this.tabs = el("div.tabs", { role: "group", "aria-label": "More methods" });
    this.root = el("div.panels");
  }

  load() {
    const { inspector } = this.player;
    const { methods, driver } = this.player.replay;
    if (!this.cards) {
      this.cards = Object.fromEntries(Object.keys(methods).map((name) => [name, new Card(this.player, name)]));
      const others = Object.keys(methods).filter((name) => !ALWAYS_SHOWN.includes(name));
      const tab = (name) => el("button", { value: name, onclick: () => this.#choose(name) }, methods[name].title);
      fill(this.tabs, ...others.map(tab));
      for (const name of others) this.cards[name].root.classList.add("more");
      const heading = el("div.heading", {}, "Measured on this run. Memory bars are on a log scale.");
      const cards = (names) => names.map((name) => this.cards[name].root);
      fill(this.root, heading, ...cards(ALWAYS_SHOWN), this.tabs, ...cards(others), this.chart.root, inspector.root);
    }
    for (const card of Object.values(this.cards)) card.load();
    this.reveal(driver === this.#driver ? this.#fourth : driver);
    this.#driver = driver;
  }

  /** Brings a method's panel into view. */
  reveal(name) {
    if (this.cards[name] && !ALWAYS_SHOWN.includes(name)) this.#fourth = name;
    this.shown = [...ALWAYS_SHOWN, this.#fourth];
    for (const [each, card] of Object.entries(this.cards)) card.root.hidden = !this.shown.includes(each);
    for (const tab of this.tabs.children) tab.setAttribute("aria-pressed", tab.value === this.#fourth);
  }

  draw(frame) {
    for (const name of this.shown) this.cards[name].draw(frame);
    this.chart.draw(frame, this.shown);
  }

  #choose(name) {
    this.reveal(name);
    this.player.draw();
  }
}
