// The player: holds the step, and has each part draw it. The screen depends only on the run and the step.
import { el } from "./dom.js";
import { clipped } from "./format.js";
import { Editor } from "./editor.js";
import { GraphView } from "./graph-view.js";
import { listenForKeys } from "./keys.js";
import { Legend } from "./legend.js";
import { Panels } from "./panels.js";
import { QueueStrip } from "./queue-strip.js";
import { Replay } from "./replay.js";
import { Sentence } from "./sentence.js";
import styles from "./styles.js";
import { isDark, readTheme } from "./theme.js";
import { Transport } from "./transport.js";

const THEME_POLL_MS = 400;
const NAME_LETTERS = 40;

export class Player {
  step = 0;
  #loaded = {};
  #themeKey = "";

  /** @param {?function(Object): void} request  asks Python for a change; null where there is no Python */
  constructor(request) {
    this.request = request;
    this.transport = new Transport(this);
    this.graph = new GraphView(this);
    this.legend = new Legend(this);
    this.sentence = new Sentence(this);
    this.queue = new QueueStrip(this);
    this.panels = new Panels(this);
    this.parts = [this.transport, this.graph, this.legend, this.sentence, this.queue, this.panels];
    const stage = el("div.stage", {}, ...this.parts.slice(0, -1).map((part) => part.root));
    this.root = el("div.player", {}, stage, this.panels.root);
    this.editor = request && new Editor(this);
    this.sheet = new CSSStyleSheet();
    this.sheet.replaceSync(styles);
    listenForKeys(this);
    // Streamlit doesn't tell a component when the theme is switched.
    setInterval(() => this.refreshTheme(), THEME_POLL_MS);
    new ResizeObserver(() => this.refreshTheme()).observe(this.root);
  }

  /** @param {ShadowRoot} host */
  attachTo(host) {
    if (this.root.parentNode === host) return;
    host.adoptedStyleSheets = [this.sheet];
    host.append(this.root);
    this.refreshTheme();
  }

  /** Shows new data. The step and the zoom stay, unless this is another project. */
  load(data, unanswered = []) {
    const changed = (key) => data[key] !== this.#loaded[key];
    const isNew = changed("project");
    if (isNew || changed("replay") || changed("scene")) {
      const wasAtEnd = this.step > 0 && this.step === this.replay.lastStep;
      this.replay = new Replay(JSON.parse(data.replay));
      if (changed("scene") || isNew) this.scene = JSON.parse(data.scene);
      this.editor?.keepMoves(unanswered);
      this.step = isNew ? 0 : wasAtEnd ? this.replay.lastStep : Math.min(this.step, this.replay.lastStep);
      this.frame = this.replay.frame(this.step);
      for (const part of this.parts) part.load?.(isNew);
      this.draw();
    }
    this.#loaded = data;
    this.editor?.load(data, isNew);
  }

  goTo(step) {
    this.step = Math.max(0, Math.min(step, this.replay.lastStep));
    this.frame = this.replay.frame(this.step);
    this.draw();
  }

  draw() {
    if (!this.frame || !this.theme) return;
    for (const part of this.parts) part.draw(this.frame);
    this.root.dataset.step = this.step;
  }

  refreshTheme() {
    if (!this.root.isConnected) return;
    this.root.classList.toggle("dark", isDark(this.root));
    const theme = readTheme(this.root);
    const key = theme.paper + theme.font(1);
    if (key === this.#themeKey) return;
    this.#themeKey = key;
    this.theme = theme;
    for (const part of this.parts) part.restyle?.();
    this.draw();
  }

  /** A page's short name as an element, with the whole name as its tooltip. */
  pageName(page) {
    return el("b.name", { title: this.replay.names[page] }, clipped(this.replay.labels[page], NAME_LETTERS));
  }
}
