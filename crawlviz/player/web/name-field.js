// The box in which a page is named, right on the canvas.
import { el } from "./dom.js";
import { say } from "./words/messages.js";

export class NameField {
  #then = null;
  #suggested = 0;

  constructor() {
    const onkeydown = (event) => {
      if (event.key === "Escape") this.#then = null;
      if (event.key === "Escape" || (event.key === "Enter" && !event.isComposing)) this.commit();
    };
    const attributes = { type: "text", "aria-label": say("editor.name"), hidden: "", spellcheck: "false" };
    this.root = el("input.name-field", { ...attributes, onkeydown, onblur: () => this.commit() });
  }

  /** A name not yet in use, on the same site as the other pages. */
  suggest({ names, site }) {
    let name;
    do name = `${site}/new-${++this.#suggested}`;
    while (names.includes(name));
    return name;
  }

  /** Calls `then` with the name on Enter or on a click elsewhere, but not on Escape. */
  ask(name, { x, y }, then) {
    const { root } = this;
    this.#then = then;
    root.hidden = false;
    root.value = name;
    const room = root.parentElement.getBoundingClientRect();
    root.style.left = `${Math.max(4, Math.min(x - 20, room.width - root.offsetWidth - 4))}px`;
    root.style.top = `${Math.max(4, Math.min(y - root.offsetHeight / 2, room.height - root.offsetHeight - 4))}px`;
    root.focus();
    root.setSelectionRange(name.lastIndexOf("/") + 1, name.length);
  }

  commit() {
    const then = this.#then;
    this.#then = null;
    this.root.hidden = true;
    then?.(this.root.value);
  }
}
