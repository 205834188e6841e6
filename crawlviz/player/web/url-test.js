// Asks every method about a typed URL, without adding it. Python says from which step each answers "seen".
import { el, reuseChildren, setAttribute, setText } from "./dom.js";
import { say } from "./words/messages.js";

export class UrlTest {
  title = say("test.title");
  #shownUrl = null;

  constructor(player) {
    this.player = player;
    this.field = el("input", { type: "text", "aria-label": say("test.field"), spellcheck: "false", required: "" });
    const onsubmit = (event) => {
      event.preventDefault();
      const typed = this.field.value.trim();
      this.#shownUrl = null;
      player.request({ action: "testUrl", url: player.replay.wholeName(typed) });
    };
    const invent = () =>
      player.request({ action: "findFalsePositive", step: player.step, prefix: `${player.replay.site}/page-` });
    this.answers = el("div.answers");
    this.truth = el("p");
    this.root = el(
      "div",
      {},
      el("form", { onsubmit }, this.field, el("button", {}, say("test.submit"))),
      el("button.wide", { onclick: invent }, say("test.invent")),
      this.truth,
      this.answers,
    );
  }

  draw({ step }) {
    const { data, replay, spotlight } = this.player;
    const probe = (spotlight.probe = data.probe || null);
    this.field.placeholder = `${replay.site}/any-page`;
    if (!probe) return;
    if (probe.url !== this.#shownUrl) this.field.value = this.#shownUrl = probe.url;
    const holds = (from) => from > 0 && from <= step;
    const isNew = !holds(probe.checkedAt);
    setText(this.truth, isNew ? say("test.is_new") : say("test.is_old"));
    const methods = Object.entries(probe.methods);
    reuseChildren(this.answers, methods.length, () => el("div", {}, el("span"), el("b"))).forEach((row, i) => {
      const [name, { seenAt }] = methods[i];
      const verdict = !holds(seenAt) ? "new" : isNew ? "mistake" : "seen";
      setText(row.firstChild, replay.methods.find((method) => method.name === name).title);
      setText(row.lastChild, say(`verdict.${verdict}`));
      setAttribute(row, "data-answer", verdict);
    });
  }
}
