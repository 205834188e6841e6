// Share links. Python packs the graph and settings; the player adds the step, which only it knows.
import { el, setText } from "./dom.js";
import { say } from "./words/messages.js";

/** The query that restores this run and step, or "" if the graph is too large for a link. */
function query({ data, step }) {
  return data.share ? `?run=${data.share}&step=${step}` : "";
}

export class Share {
  title = say("share.title");

  constructor(player) {
    this.player = player;
    this.field = el("input", { type: "text", readonly: "", "aria-label": say("share.field"), onfocus: () => this.field.select() });
    this.copy = el("button", { type: "button", onclick: () => this.#copy() });
    this.form = el("form", { onsubmit: (event) => event.preventDefault() }, this.field, this.copy);
    this.about = el("p");
    const file = el("p", {}, say("share.file"));
    this.root = el("div", {}, this.about, this.form, file);
  }

  draw() {
    const link = query(this.player) && location.origin + location.pathname + query(this.player);
    this.form.hidden = !link;
    if (this.field.value !== link) setText(this.copy, say("share.copy"));
    this.field.value = link;
    setText(
      this.about,
      link
        ? say("share.about")
        : say("share.too_large"),
    );
  }

  async #copy() {
    this.field.select();
    try {
      await navigator.clipboard.writeText(this.field.value);
      setText(this.copy, say("share.copied"));
    } catch {
      setText(this.copy, say("share.copy_by_hand")); // Browsers keep the clipboard from pages served over plain HTTP.
    }
  }
}
