// Paints a step over the network. Recolouring vis-network's own nodes is over ten times slower.
import { pointOn, strokeLinks } from "./curves.js";
import { clipped, number } from "./format.js";
import { LABEL_SCALE } from "./labels.js";
import { PageLayer } from "./page-layer.js";
import { NOBODY } from "./replay.js";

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
    this.#paintLabels();
    this.#paintFocus();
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

  /** Text on a rounded patch, centred on a point and kept inside the view. */
  pill(text, { x, y }, { colour, scale = 0.78, ink = this.theme.paper }) {
    const { context, theme } = this;
    context.font = theme.font(scale, 600);
    const height = theme.size * scale * 1.25;
    const width = Math.max(height, context.measureText(text).width + height / 2);
    const centre = Math.max(width / 2, Math.min(x, this.view.width - width / 2));
    context.beginPath();
    context.roundRect(centre - width / 2, y - height / 2, width, height, height / 2);
    context.fillStyle = colour;
    context.fill();
    Object.assign(context, { fillStyle: ink, textAlign: "center", textBaseline: "middle" });
    context.fillText(text, centre, y + 0.5);
  }

  /** Names a page on a coloured patch: over its label, or above it if it has none. */
  callOut(page, colour, side = -1) {
    const point = this.view.points[page];
    if (!point || point.x < 0 || point.x > this.view.width) return;
    const label = this.labels.get(page);
    const centre = label
      ? { x: label.left + label.width / 2, y: label.top + label.height / 2 }
      : { x: point.x, y: point.y + side * (Math.max(this.view.radius, 7) + this.theme.size) };
    const text = label?.text ?? clipped(this.player.replay.labels[page], 36);
    this.pill(text, centre, { colour, scale: LABEL_SCALE });
  }

  get #eventColour() {
    const { kind, reason } = this.frame.event;
    if (reason === "false_positive") return this.theme.lost;
    return { queue: this.theme.queued, fetch: this.theme.current, skip: this.theme.skipped }[kind];
  }

  #paintCycles() {
    const { frame, theme, view } = this;
    const { replay, scene } = this.player;
    const around = frame.cycle.map((page, i) => [page, frame.cycle[(i + 1) % frame.cycle.length]]);
    this.strokeLinks(around, { colour: theme.skipped, width: Math.max(6, Math.min(14, view.radius)), alpha: 0.24 });
    if (!scene.sparse) return;
    const { source, page } = replay.steps;
    const closing = replay.cycleSteps
      .filter((step) => step <= frame.step)
      .map((step) => [source[step - 1], page[step - 1]]);
    const distinct = new Map(closing.map((link) => [link.join(), link]));
    this.strokeLinks([...distinct.values()], { colour: theme.skipped, width: 2, dash: [2, 3] });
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
      for (const page of story.lost) this.pages.stamp(context, frame.states[page], page);
      for (const page of [...story.culprits, story.page]) this.pages.stamp(context, frame.states[page], page, radius);
      for (const page of story.lost.filter((lost, i) => i === 0 || this.labels.has(lost)))
        this.callOut(page, theme.lost);
      for (const page of story.culprits) this.callOut(page, theme.ink);
      this.callOut(story.page, story.lost.length ? theme.lost : theme.ink);
    }
    if (pointed?.byBit) {
      this.pages.stamp(context, "skipped", pointed.page, radius * 1.5);
      this.callOut(pointed.page, theme.ink);
    }
  }

  #paintLinks() {
    const { frame, theme, view } = this;
    const { replay, scene } = this.player;
    if (view.points.length <= TRAIL_UP_TO_PAGES) {
      const trail = [...replay.foundBy]
        .filter(([page, { step }]) => step <= frame.step && frame.states[page] !== "falsePositive")
        .map(([page, { source }]) => [source, page]);
      this.strokeLinks(trail, { colour: theme.visited, width: 1.6, alpha: scene.sparse ? 0.75 : 0.12 });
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
    this.pages.paint(context, frame.states);
    if (view.radius >= LEAST_RADIUS_TO_NOTICE) return;
    const { replay } = this.player;
    const refused = replay.refusals.step
      .slice(0, frame.counts.falsePositives)
      .map((step) => replay.steps.page[step - 1]);
    for (const page of [...(refused.length < 40 ? refused : []), frame.current]) {
      this.pages.stamp(context, frame.states[page], page, LEAST_RADIUS_TO_NOTICE);
    }
  }

  #paintLabels() {
    const { context, theme } = this;
    Object.assign(context, { font: theme.font(LABEL_SCALE), textAlign: "left", textBaseline: "middle" });
    Object.assign(context, { strokeStyle: theme.paper, lineWidth: 4, lineJoin: "round" });
    const inks = {
      falsePositive: theme.lost,
      cutOff: theme.lost,
      starved: theme.lost,
      undiscovered: theme.muted,
      unreachable: theme.muted,
    };
    for (const [page, { text, left, top, height }] of this.labels) {
      context.strokeText(text, left, top + height / 2);
      context.fillStyle = inks[this.frame.states[page]] ?? theme.ink;
      context.fillText(text, left, top + height / 2);
    }
  }

  #paintCounts() {
    const { frame, theme } = this;
    const { points, radius } = this.view;
    const { scene } = this.player;
    const isLit = ([source, target]) => source === frame.event?.source && target === frame.event.page;
    const links = scene.sparse ? scene.links : (this.linksFrom.get(frame.current) ?? []).filter(isLit);
    for (const [source, target, times] of links) {
      if (times < 2) continue;
      const middle = pointOn(points[source], points[target], 0.5, this.view);
      this.pill(`×${times}`, middle, { colour: theme.card, ink: theme.ink });
    }
    for (const page of this.labels.keys()) {
      const corner = { x: points[page].x - radius - theme.size * 0.4, y: points[page].y - radius * 0.55 };
      if (frame.skips[page]) this.pill(number(frame.skips[page]), corner, { colour: theme.skipped });
      else if (frame.fetches[page] > 1) this.pill(`${frame.fetches[page]}×`, corner, { colour: theme.lost });
    }
  }

  #paintFocus() {
    const { event, current } = this.frame;
    const { points, radius } = this.view;
    const targetIsBelow = event && points[event.page]?.y > points[current]?.y;
    if (event?.kind === "skip") this.pages.stamp(this.context, "skipped", event.page, Math.max(radius, 5) * 1.55);
    if (current !== NOBODY) this.callOut(current, this.theme.current, targetIsBelow ? -1 : 1);
    if (event && event.page !== current) this.callOut(event.page, this.#eventColour, targetIsBelow ? 1 : -1);
  }
}
