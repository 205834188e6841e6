// The pane under the bit arrays. It shows one thing at a time, so that nothing ever covers the graph.
import { closeButton, el, fill, iconButton, setText } from "./dom.js";
import { LostPages } from "./panes/lost.js";
import { Pseudocode } from "./pseudocode.js";
import { Search } from "./search.js";
import { Share } from "./share.js";
import { Story } from "./story.js";
import { UrlTest } from "./url-test.js";
import { say } from "./words/messages.js";

const ICONS = {
  search: "M15 15l5 5M4 10a6 6 0 1 0 12 0 6 6 0 0 0-12 0",
  share: "M10 14l4-4M11 7l2-2a4 4 0 0 1 6 6l-2 2M13 17l-2 2a4 4 0 0 1-6-6l2-2",
};

export class Inspector {
  /** The name of the pane in view, or null. */
  open = null;
  #beforeStory = null;

  constructor(player) {
    this.player = player;
    const { transport, picture, request } = player;
    this.panes = {
      story: new Story(player),
      code: new Pseudocode(player),
      search: new Search(player),
      test: new UrlTest(player),
      share: new Share(player),
      lost: new LostPages(player),
    };
    const opener = (name, text, title) => el("button", { title, onclick: () => this.toggle(name) }, text);
    this.openers = {
      lost: opener("lost", say("pane.lost"), say("pane.lost_help")),
      test: opener("test", say("pane.test"), say("pane.test_help")),
      code: opener("code", say("pane.code"), say("pane.code_help")),
      search: iconButton(say("pane.search"), ICONS.search, () => this.toggle("search"), "/"),
      share: iconButton(say("pane.share"), ICONS.share, () => this.toggle("share")),
    };
    transport.tools.append(this.openers.lost, this.openers.test, this.openers.code);
    picture.corner.append(this.openers.search, this.openers.share);
    this.openers.test.hidden = this.openers.share.hidden = !request;
    this.title = el("h3");
    this.body = el("div.pane");
    this.actions = el("span.actions");
    this.closer = closeButton(say("pane.close"), () => this.close());
    const header = el("header", {}, this.title, this.actions, this.closer);
    this.root = el("section.inspector", { hidden: "", "aria-label": say("pane.label") }, header, this.body);
  }

  load(isNew) {
    if (isNew && this.open !== "code") this.#show(this.player.scene.isLarge ? "lost" : null);
  }

  toggle(name) {
    this.#show(this.open === name ? null : name);
    this.player.draw();
    this.body.querySelector("input")?.focus();
  }

  close() {
    const back = this.open === "story" ? this.#beforeStory : null;
    if (!back) (this.openers[this.open] ?? this.player.root).focus();
    this.toggle(back);
  }

  /** Tells a page's story, or puts the story away if there is no page. */
  tell(page) {
    if (page === undefined && this.open !== "story") return;
    this.panes.story.name = this.player.replay.names[page];
    if (this.open !== "story") this.#beforeStory = this.open;
    this.#show(page === undefined ? this.#beforeStory : "story");
    this.player.draw();
  }

  draw(frame) {
    Object.assign(this.player.spotlight, { story: null, probe: null });
    if (!this.open) return;
    const pane = this.panes[this.open];
    pane.draw(frame);
    setText(this.title, pane.title);
  }

  #show(name) {
    this.open = name;
    this.root.hidden = !name;
    this.player.panels.root.classList.toggle("inspecting", Boolean(name));
    fill(this.body, this.panes[name]?.root);
    fill(this.actions, ...(this.panes[name]?.actions ?? []));
    for (const [each, button] of Object.entries(this.openers)) button.setAttribute("aria-pressed", each === name);
  }
}
