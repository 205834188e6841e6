// Finds pages by name, lost ones first. It is also the way to a page's story from the keyboard.
import { el, fill } from "./dom.js";
import { clipped, number } from "./format.js";
import { STATES } from "./legend.js";

const MOST_MATCHES = 30;
const TYPING_PAUSE_MS = 300;

export class Search {
  #listed = [];
  #timer = null;

  constructor(player) {
    this.player = player;
    const attributes = { type: "search", "aria-label": "Page name to find", placeholder: "Part of a name" };
    this.field = el("input", { ...attributes, oninput: () => player.draw() });
    this.matches = el("div.matches");
    this.root = el("div", {}, this.field, this.matches);
  }

  draw() {
    const { replay, scene, data, request } = this.player;
    const text = this.field.value.trim();
    const { falsePositives, cutOff, pages } = replay.totals;
    this.title = `Find a page (${number(falsePositives + cutOff)} lost by the end)`;
    // Only Python knows the pages that aren't drawn.
    const undrawn = data.search?.text === text ? data.search.matches : null;
    const inputs = [replay, text, undrawn?.join()];
    if (inputs.every((input, i) => input === this.#listed[i])) return;
    this.#listed = inputs;
    clearTimeout(this.#timer);
    const awaited = !undrawn && request && pages > scene.nodes.length;
    if (awaited) this.#timer = setTimeout(() => request({ action: "search", text }), TYPING_PAUSE_MS);

    const { states } = replay.frame(replay.lastStep);
    const rank = (page) => ({ falsePositive: 0, cutOff: 1 })[states[page]] ?? 2;
    const drawn = scene.nodes
      .map(({ id }) => id)
      .filter((page) => replay.names[page].toLowerCase().includes(text.toLowerCase()))
      .sort((a, b) => rank(a) - rank(b));
    const row = (page) =>
      el(
        "button",
        { title: replay.names[page], onclick: () => this.#choose(page) },
        clipped(replay.labels[page], 32),
        el("small", {}, STATES[states[page]][0]),
      );
    const rows = (lost) => [
      ...drawn
        .filter((page) => rank(page) < 2 === lost)
        .slice(0, MOST_MATCHES)
        .map(row),
      ...(undrawn ?? [])
        .filter(([, , isLost]) => isLost === lost)
        .map(([name, fate]) => el("p", {}, name, el("small", {}, ` ${fate}; not drawn`))),
    ];
    const all = [...rows(true), ...rows(false)];
    let remark = all.length ? "" : "No page has that in its name.";
    if (all.length >= MOST_MATCHES) remark = "Type more to narrow this down. Compare lists every lost page.";
    fill(this.matches, ...all, el("p", {}, el("small", {}, awaited ? "Searching the rest of the graph…" : remark)));
  }

  #choose(page) {
    const { inspector, graph } = this.player;
    inspector.tell(page);
    graph.show(page);
    inspector.root.querySelector("button").focus();
  }
}
