// @ts-check
// The More menu: whatever a newcomer doesn't need in the first minute.
import { el, setAttribute } from "../dom.js";
import { say } from "../words/messages.js";

export class Menu {
  constructor() {
    this.button = el(
      "button",
      { "aria-expanded": "false", onclick: () => this.show(this.list.hidden) },
      say("menu.more"),
    );
    this.groups = { ask: el("div"), pace: el("div"), view: el("div"), take: el("div") };
    this.list = el("div.menu-list", { hidden: "" }, ...Object.values(this.groups));
    this.root = el("div.menu", {}, this.button, this.list);
    document.addEventListener("pointerdown", (event) => event.composedPath().includes(this.root) || this.show(false));
    this.root.addEventListener("focusout", (/** @type {FocusEvent} */ { relatedTarget }) => {
      if (relatedTarget && !this.root.contains(relatedTarget)) this.show(false);
    });
  }

  get isOpen() {
    return !this.list.hidden;
  }

  /** @param {boolean} isOpen */
  show(isOpen) {
    if (!isOpen && this.list.matches(":focus-within")) this.button.focus();
    this.list.hidden = !isOpen;
    setAttribute(this.button, "aria-expanded", isOpen);
  }

  /**
   * @param {keyof Menu["groups"]} group
   * @param {string} name
   * @param {() => void} act
   */
  addAction(group, name, act, key = "") {
    const onclick = () => {
      this.show(false);
      act();
    };
    const button = el("button", { onclick, "data-key": key, "aria-keyshortcuts": key || null }, name);
    this.groups[group].append(button);
    return button;
  }

  /**
   * @param {string} name
   * @param {HTMLElement} field
   */
  addField(name, field) {
    this.groups.pace.append(el("label", {}, name, field));
  }
}
