// Paints a step over the network. Recolouring vis-network's own nodes is over ten times slower.
import { pointOn, strokeLinks } from "./curves.js";
import { isInView, LABEL_SCALE, overlapsAny } from "./labels.js";
import { PageLayer } from "./page-layer.js";
import { clipped } from "./format.js";
import { say } from "./words/messages.js";
import { number } from "./words/numbers.js";

const TRAIL_UP_TO_PAGES = 160;
const MOST_OWN_LINKS = 200;
const BADGES_FROM_RADIUS = 6;
const LEAST_RADIUS_TO_NOTICE = 5.5;

/** Paints frames for one view of the graph; a new view or theme needs a new Overlay. */
export class Overlay {
  constructor(player, view, labels, linksFrom) {
    Object.assign(this, { player, view, labels, linksFrom, pages: new PageLayer(view, player.theme) });
  }

  paint(context, frame) {
    Object.assign(this, { context, frame, theme: this.player.theme });
    this.#paintCycles();
    this.#paintLinks();
    this.#paintPages();
    const focus = this.#focusCallOuts();
    this.#paintLabels(focus);
    this.#paintFocus(focus);
    if (this.view.radius >= BADGES_FROM_RADIUS) this.#paintCounts();
    this.#paintSpotlight();
  }

  /** Strokes the links, given as [source, target], of which both ends are drawn. */
  strokeLinks(pairs, style) {
    const { points } = this.view;
    const drawn = pairs.map(([from, to]) => [points[from], points[to]]).filter(([from, to]) => from && to);
    this.strokeCurves(drawn, style);
  }

  strokeCurves(ends, style) {
    strokeLinks(this.context, ends, this.view, style);
  }

  /** Text on a rounded patch, centred on a point and kept whole at the edge of the view. */
  pill(text, centre, style) {
    if (isInView(centre, this.view)) this.#paintPill(this.#measurePill(text, centre, style));
  }

  #measurePill(text, { x, y }, { colour, scale = 0.78, ink = this.theme.paper }) {
    const font = (this.context.font = this.theme.font(scale, 600));
    const height = this.theme.size * scale * 1.25;
    const width = Math.max(height, this.context.measureText(text).width + height / 2);
    const left = Math.max(0, Math.min(x - width / 2, this.view.width - width));
    const top = Math.max(0, Math.min(y - height / 2, this.view.height - height));
    return { text, font, colour, ink, left, top, width, height };
  }

  #paintPill({ text, font, colour, ink, left, top, width, height }) {
    const { context } = this;
    context.beginPath();
    context.roundRect(left, top, width, height, height / 2);
    context.fillStyle = colour;
    context.fill();
    Object.assign(context, { font, fillStyle: ink, textAlign: "center", textBaseline: "middle" });
    context.fillText(text, left + width / 2, top + height / 2 + 0.5);
  }

  /**
   * Places a coloured patch that names each page: over its label, or beside the page if it has none.
   * A patch that would cover an earlier one moves on, up or down as its `side` says.
   * @param {{page: number, colour: string, side?: number}[]} wanted
   */
  #placeCallOuts(wanted) {
    const { points, radius } = this.view;
    const placed = new Map();
    for (const { page, colour, side = -1 } of wanted) {
      if (placed.has(page) || !points[page] || !isInView(points[page], this.view)) continue;
      const { x, y } = points[page];
      const label = this.labels.get(page);
      const centre = label
        ? { x: label.left + label.width / 2, y: label.top + label.height / 2 }
        : { x, y: y + side * (Math.max(radius, 7) + this.theme.size) };
      const text = label?.text ?? clipped(this.player.replay.labels[page], 36);
      const heights = [0, 1, -1, 2, -2].map((lines) => centre.y + side * lines * this.theme.size * 1.3);
      const pills = heights.map((y) => this.#measurePill(text, { ...centre, y }, { colour, scale: LABEL_SCALE }));
      placed.set(page, pills.find((pill) => !overlapsAny(pill, placed.values())) ?? pills[0]);
    }
    return [...placed.values()];
  }

  #callOut(wanted) {
    for (const pill of this.#placeCallOuts(wanted)) this.#paintPill(pill);
  }

  get #eventColour() {
    const { kind, reason } = this.frame.event;
    if (reason === "false_positive") return this.theme.lost;
    return { queue: this.theme.queued, fetch: this.theme.current, skip: this.theme.skipped }[kind] ?? this.theme.ink;
  }

  #paintCycles() {
    const { frame, theme, view } = this;
    const around = frame.cycle.map((page, i) => [page, frame.cycle[(i + 1) % frame.cycle.length]]);
    this.strokeLinks(around, { colour: theme.skipped, width: Math.max(6, Math.min(14, view.radius)), alpha: 0.24 });
    const closing = this.player.graph.closingLinks.filter(({ step }) => step <= frame.step).map(({ link }) => link);
    this.strokeLinks(closing, { colour: theme.skipped, width: 2, dash: [2, 3] });
  }

  /** Fades the graph, and brings out the pages that a story or the pointer is about. */
  #paintSpotlight() {
    const { context, frame, theme, view } = this;
    const { story, pointed } = this.player.spotlight;
    const radius = Math.max(view.radius, LEAST_RADIUS_TO_NOTICE);
    if (story) {
      Object.assign(context, { fillStyle: theme.paper, globalAlpha: story.culprits.length ? 0.72 : 0.4 });
      context.fillRect(0, 0, view.width, view.height);
      context.globalAlpha = 1;
      const blamed = story.culprits.map((culprit) => [culprit, story.lost[0]]);
      this.strokeLinks(blamed, { colour: theme.ink, width: 1.5, dash: [1, 4] });
      for (const page of story.lost) this.pages.stamp(context, frame.stateOf(page), page);
      for (const page of [...story.culprits, story.page]) this.pages.stamp(context, frame.lookOf(page), page, radius);
      const lost = story.lost.filter((page, i) => i === 0 || this.labels.has(page));
      this.#callOut([
        { page: story.page, colour: story.lost.length ? theme.lost : theme.ink },
        ...story.culprits.map((page) => ({ page, colour: theme.ink })),
        ...lost.map((page) => ({ page, colour: theme.lost })),
      ]);
    }
    if (pointed?.byBit) {
      this.pages.stamp(context, "skipped", pointed.page, radius * 1.5);
      this.#callOut([{ page: pointed.page, colour: theme.ink }]);
    }
  }

  #paintLinks() {
    const { frame, theme, view } = this;
    const { replay, scene } = this.player;
    if (scene.network.nodes.length <= TRAIL_UP_TO_PAGES) {
      this.foundAt ??= view.points.map((_, page) => replay.firstStep(page));
      const trail = this.foundAt
        .filter((step, page) => step && step <= frame.step && frame.stateOf(page) !== "falsePositive")
        .map((step) => [replay.run.source[step - 1], replay.run.page[step - 1]]);
      this.strokeLinks(trail, { colour: theme.visited, width: 1.6, alpha: scene.network.sparse ? 0.75 : 0.12 });
    }
    const ownLinks = (this.linksFrom.get(frame.current) ?? []).slice(0, MOST_OWN_LINKS);
    const few = ownLinks.length < 20;
    const arrow = few ? view.radius * 0.8 : 0;
    this.strokeLinks(ownLinks, { colour: theme.current, width: few ? 1.6 : 1, alpha: few ? 0.85 : 0.3, arrow });
    if (frame.event) {
      const dash = frame.event.kind === "skip" ? [8, 4] : [];
      const style = { colour: this.#eventColour, width: 3.5, dash, arrow: Math.max(11, view.radius * 1.2) };
      this.strokeLinks([[frame.event.source, frame.event.page]], style);
    }
  }

  #paintPages() {
    const { context, frame, view } = this;
    const states = view.points.map((_, page) => frame.lookOf(page));
    this.pages.paint(context, states);
    if (view.radius >= LEAST_RADIUS_TO_NOTICE) return;
    const refused = this.player.scene.network.nodes.map(({ id }) => id).filter((page) => states[page] === "falsePositive");
    for (const page of [...(refused.length < 40 ? refused : []), frame.current]) {
      this.pages.stamp(context, frame.stateOf(page), page, LEAST_RADIUS_TO_NOTICE);
    }
  }

  #paintLabels(callOuts) {
    const { context, theme } = this;
    Object.assign(context, { font: theme.font(LABEL_SCALE), textAlign: "left", textBaseline: "middle" });
    Object.assign(context, { strokeStyle: theme.paper, lineWidth: 4, lineJoin: "round" });
    const inks = {
      falsePositive: theme.lost,
      cutOff: theme.lost,
      starved: theme.lost,
      stranded: theme.lost,
      undiscovered: theme.muted,
      unreachable: theme.muted,
    };
    for (const [page, label] of this.labels) {
      if (overlapsAny(label, callOuts)) continue; // Half a label would read as another name.
      const { text, left, top, height } = label;
      context.strokeText(text, left, top + height / 2);
      context.fillStyle = inks[this.frame.stateOf(page)] ?? theme.ink;
      context.fillText(text, left, top + height / 2);
    }
  }

  #paintCounts() {
    const { frame, theme } = this;
    const { points, radius } = this.view;
    const scene = this.player.scene.network;
    const isLit = ([source, target]) => source === frame.event?.source && target === frame.event.page;
    const links = scene.sparse ? scene.links : (this.linksFrom.get(frame.current) ?? []).filter(isLit);
    for (const [source, target, times] of links) {
      if (times < 2) continue;
      const middle = pointOn(points[source], points[target], 0.5, this.view);
      this.pill(`×${times}`, middle, { colour: theme.card, ink: theme.ink });
    }
    const { mishaps } = this.player.replay;
    const fetchers = mishaps.settings.workers > 1 ? mishaps.fetchers(frame.step) : null;
    for (const page of this.labels.keys()) {
      const corner = { x: points[page].x - radius - theme.size * 0.4, y: points[page].y - radius * 0.55 };
      // One badge a page: who fetched it, else how often, else how often it was skipped.
      if (fetchers?.has(page)) {
        const workers = [...fetchers.get(page)].sort().join("·");
        const text = say("view.workers", { workers });
        this.pill(text, { ...corner, x: corner.x - text.length * theme.size * 0.15 }, { colour: theme.ink });
      } else if (frame.fetches[page] > 1) this.pill(`${frame.fetches[page]}×`, corner, { colour: theme.lost });
      else if (frame.skips[page] && !fetchers) this.pill(number(frame.skips[page]), corner, { colour: theme.skipped });
    }
  }

  /** The names of the page being checked and of the current one, turned away from each other. */
  #focusCallOuts() {
    const { event, current } = this.frame;
    const { points } = this.view;
    const side = event && points[event.page]?.y > points[current]?.y ? 1 : -1;
    const checked = event ? [{ page: event.page, colour: this.#eventColour, side }] : [];
    return this.#placeCallOuts([{ page: current, colour: this.theme.current, side: -side }, ...checked]);
  }

  #paintFocus(callOuts) {
    const { event } = this.frame;
    const radius = Math.max(this.view.radius, 5) * 1.55;
    if (event?.kind === "skip") this.pages.stamp(this.context, "skipped", event.page, radius);
    for (const page of this.player.replay.mishaps.exposedAt(this.frame.step)) this.pages.stamp(this.context, "exposed", page, radius);
    for (const pill of callOuts) this.#paintPill(pill);
  }
}
