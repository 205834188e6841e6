// The graph. vis-network draws its links and handles panning and zooming; the overlay paints each step.
import { distanceToLink, LOOP, roundness, strokeLinks } from "./curves.js";
import { el, fill, Surface } from "./dom.js";
import { frameAll, needsReframing } from "./framing.js";
import { isInView, placeLabels } from "./labels.js";
import { Overlay } from "./overlay.js";
import "./vis-network.js";
import { say } from "./words/messages.js";

const ARROWS_UP_TO_PAGES = 150;
const MOST_STRETCH = 3;
const LEAST_NAMED_RADIUS = 6; // Room for a mark's detail, and for the count of skips.

export class GraphView {
  /** The pages' positions on screen, and the size they are drawn at. */
  view = null;
  /** The nodes by page. A large graph has gaps here, and in the points of the view. */
  nodeOf = [];
  #scene = null;
  #overlay = null;
  #fitted = true;
  #stretch = 1;

  constructor(player) {
    this.player = player;
    const holder = (this.holder = el("div.network"));
    this.surface = new Surface("overlay", () => this.#resize());
    this.note = el("span");
    this.allLinks = el("input", { type: "checkbox", onchange: () => this.network.redraw() });
    this.allLinksLabel = el("label", {}, this.allLinks, say("view.all_links"));
    this.canvas = this.surface.canvas;
    const zoom = (name, factor, key) => player.menu.addAction("view", name, () => this.zoomBy(factor), key);
    zoom(say("view.zoom_in"), 1.5, "+");
    zoom(say("view.zoom_out"), 1 / 1.5, "-");
    this.fitButton = el("button.fit", { title: say("control.with_key", { name: say("view.fit"), key: "F" }), onclick: () => this.#fitByButton() }, say("view.fit"));
    const footnote = el("div.footnote", {}, this.allLinksLabel, this.note);
    this.root = el("div.graph", {}, holder, this.surface.canvas, footnote, this.fitButton);
    holder.addEventListener("pointermove", (event) => this.#hover(event));
    holder.addEventListener("pointerleave", () => this.#hover({ buttons: 1 }));

    this.network = new vis.Network(
      holder,
      {},
      {
        autoResize: false,
        physics: false,
        layout: { improvedLayout: false },
        interaction: { dragNodes: false, selectable: false },
        edges: { smooth: false, arrowStrikethrough: false, chosen: false },
      },
    );
    this.network.on("beforeDrawing", (context) => this.#drawAllLinks(context));
    this.network.on("afterDrawing", () => this.#viewChanged());
    this.network.on("click", ({ pointer }) => {
      if (!player.editor?.isOn) player.picture.choose(this.pageAt(pointer.DOM));
    });
    for (const moved of ["zoom", "dragging"]) this.network.on(moved, () => (this.#fitted = false));
  }

  load(isNew) {
    const { replay } = this.player;
    const scene = this.player.scene.network;
    let refit = isNew;
    if (scene !== this.#scene) {
      const shows = (node) => isInView(this.network.canvasToDOM({ x: node.x, y: node.y * this.#stretch }), this.surface);
      refit ||= needsReframing(this.#scene.nodes, scene.nodes, shows);
      this.#scene = scene;
      this.#stretch = isNew || !this.nodeOf.length ? this.#bestStretch() : this.#stretch;
      this.#fitted &&= isNew; // After an edit, a refit would move every page.
      this.linksFrom = Map.groupBy(scene.links, ([source]) => source);
      const camera = { position: this.network.getViewPosition(), scale: this.network.getScale() };
      this.#setNodes();
      this.network.moveTo(camera);
    }
    const hidden = replay.names.length - scene.nodes.length;
    this.allLinksLabel.hidden = scene.sparse;
    fill(
      this.note,
      scene.nodes.length > 0 && !scene.links.length && say("view.no_links"),
      hidden > 0 && `${say("view.drawn", { drawn: scene.nodes.length, pages: replay.names.length })} `,
      scene.linksLeftOut > 0 && say("view.links_left_out", { links: scene.linksLeftOut }),
    );
    if (isNew) this.allLinks.checked = false;
    this.closingLinks = scene.sparse ? replay.closingLinks() : [];
    if (refit) this.fit();
    this.#viewChanged();
  }

  /** Drawings are wide, so on a tall screen the rows are spread out, which leaves room for names between them. */
  #bestStretch() {
    const { width, height } = this.surface;
    const span = (axis) => Math.max(...this.#scene.nodes.map((node) => node[axis])) - Math.min(...this.#scene.nodes.map((node) => node[axis]));
    const stretch = width && width < 600 && this.#scene.nodes.length > 1 ? ((height - 60) / (width - 130)) * (span("x") / (span("y") + 1)) : 1;
    return Math.max(1, Math.min(MOST_STRETCH, stretch));
  }

  #setNodes() {
    const { nodes, edges } = this.#scene;
    this.nodeOf = [];
    for (const node of nodes) this.nodeOf[node.id] = { ...node, y: node.y * this.#stretch };
    this.restyle();
    this.network.setData({ nodes: Object.values(this.nodeOf), edges: edges.map((edge) => this.#curved(edge)) });
  }

  paintOn(context) {
    const { theme, frame } = this.player;
    const { sparse, edges, links } = this.#scene;
    const drawn = this.allLinks.checked ? links : edges.map((edge) => [edge.from, edge.to]);
    const overlay = Object.assign(new Overlay(this.player, this.view, this.#overlay.labels, this.linksFrom), { context });
    overlay.strokeLinks(drawn, { colour: theme.link, width: 1, alpha: sparse ? 1 : 0.45, arrow: sparse ? 7 : 0 });
    overlay.paint(context, frame);
  }

  restyle() {
    const [{ theme }, scene] = [this.player, this.#scene];
    if (!theme || !scene) return;
    const size = scene.pageRadius;
    const arrows = { to: { enabled: scene.sparse && scene.nodes.length <= ARROWS_UP_TO_PAGES, scaleFactor: 0.55 } };
    this.network.setOptions({
      // The overlay paints the pages. These only tell the links where to end.
      nodes: { shape: "custom", size, ctxRenderer: () => ({ nodeDimensions: { width: 2 * size, height: 2 * size } }) },
      edges: {
        color: { color: theme.link, inherit: false, opacity: scene.sparse ? 1 : 0.45 },
        arrows,
        selfReference: { size: size * LOOP.size, angle: LOOP.angle, renderBehindTheNode: true },
      },
    });
    this.#viewChanged();
  }

  draw(frame) {
    if (!this.#overlay) return;
    this.#overlay.paint(this.surface.clear(), frame);
    this.player.editor?.paint(this.#overlay);
  }

  /** Shows the whole graph, and keeps doing so through resizes until the user moves it. */
  fit() {
    this.#fitted = true;
    if (!this.#scene || !this.player.theme || !this.surface.width) return;
    if (this.#stretch !== this.#bestStretch()) {
      this.#stretch = this.#bestStretch();
      this.#setNodes();
    }
    this.network.moveTo(frameAll(this.surface, { nodes: Object.values(this.nodeOf) }, this.player));
    this.network.redraw();
  }

  /** Brings a page into the middle, close enough to read, unless it is named on screen already. */
  show(page) {
    const node = this.nodeOf[page];
    if (!node || this.#overlay.labels.has(page)) return;
    this.#fitted = false;
    this.network.moveTo({ position: { x: node.x, y: node.y }, scale: Math.max(this.network.getScale(), 0.8) });
  }

  /** A point of the view, in the drawing's own units. */
  toDrawing(point) {
    const { x, y } = this.network.DOMtoCanvas(point);
    return { x, y: y / this.#stretch };
  }

  movePage(page, point) {
    const { x, y } = Object.assign(this.nodeOf[page], this.network.DOMtoCanvas(point));
    this.network.moveNode(page, x, y);
  }

  /** The drawn link under a point of the view, as [source, target], or undefined. */
  linkAt({ x, y }) {
    const [{ frame }, scene] = [this.player, this.#scene];
    const tree = () => scene.edges.map((edge) => [edge.from, edge.to]);
    const drawn =
      scene.sparse || this.allLinks.checked ? scene.links : [...tree(), ...(this.linksFrom.get(frame.current) ?? [])];
    let [nearest, least] = [undefined, 8];
    for (const link of drawn) {
      const distance = distanceToLink({ x, y }, this.view.points[link[0]], this.view.points[link[1]], this.view);
      if (distance < least) [nearest, least] = [link, distance];
    }
    return nearest;
  }

  /** The page under a point of the view, or undefined. */
  pageAt({ x, y }) {
    let [nearest, least] = [undefined, Math.max(this.view.radius * 1.3, 7)];
    this.view.points.forEach((point, page) => {
      const distance = Math.hypot(point.x - x, point.y - y);
      if (distance < least) [nearest, least] = [page, distance];
    });
    return nearest;
  }

  #curved(edge) {
    const { pageRadius, sparse } = this.#scene;
    const round = roundness(this.nodeOf[edge.from], this.nodeOf[edge.to], { radius: pageRadius, curved: sparse });
    return round ? { ...edge, smooth: { enabled: true, type: "curvedCW", roundness: round } } : edge;
  }

  zoomBy(factor) {
    this.player.picture.switchTo(this);
    this.#fitted = false;
    this.network.moveTo({ scale: this.network.getScale() * factor });
  }

  #fitByButton() {
    this.player.root.focus(); // The button is about to go.
    this.fit();
  }

  #resize() {
    const camera = { position: this.network.getViewPosition(), scale: this.network.getScale() };
    this.network.setSize("100%", "100%");
    if (this.#fitted) this.fit();
    else this.network.moveTo(camera);
    this.network.redraw();
  }

  #viewChanged() {
    const { player, surface, network } = this;
    if (!player.theme || !player.frame || player.scene.network !== this.#scene || !surface.width) return;
    const scale = network.getScale();
    const origin = network.canvasToDOM({ x: 0, y: 0 });
    this.view = {
      points: this.nodeOf.map(({ x, y }) => ({ x: origin.x + x * scale, y: origin.y + y * scale })),
      radius: Math.max(this.player.scene.isLarge ? 1.8 : LEAST_NAMED_RADIUS, Math.min(this.#scene.pageRadius * scale, 60)),
      curved: this.#scene.sparse,
      width: surface.width,
      height: surface.height,
    };
    const labels = placeLabels(surface.canvas.getContext("2d"), this.view, player);
    this.fitButton.hidden = this.#fitted;
    this.root.dataset.labelled = labels.size;
    this.#overlay = new Overlay(player, this.view, labels, this.linksFrom);
    Object.assign(this.root.dataset, { zoom: scale.toPrecision(4), origin: [origin.x, origin.y].map(Math.round) });
    this.draw(player.frame);
  }

  #drawAllLinks(context) {
    const [{ theme }, scene] = [this.player, this.#scene];
    if (!this.allLinks.checked || scene.sparse) return;
    const links = scene.links.map(([source, target]) => [this.nodeOf[source], this.nodeOf[target]]);
    const alpha = Math.max(0.1, Math.min(0.6, 600 / links.length));
    strokeLinks(
      context,
      links,
      { radius: scene.pageRadius, curved: false },
      { colour: theme.link, width: 1 / this.network.getScale(), alpha },
    );
  }

  #hover(event) {
    const { offsetX: x, offsetY: y, buttons } = event;
    this.player.picture.pointAt(this.view && !buttons ? this.pageAt({ x, y }) : undefined, event);
  }
}
