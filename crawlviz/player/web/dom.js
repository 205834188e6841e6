// Building elements. Text only ever becomes text nodes, so a page's name can't become markup.
import { say } from "./words/messages.js";

/**
 * @param {string} tag  a tag name, then any classes: "div.card.wide"
 * @param {Object} [attributes]  "on..." keys are listeners
 * @param {...(Node|string|null|false)} children
 */
export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child != null && child !== false));
  return element;
}

/** Leaves the element alone when nothing changed, which spares the browser a layout. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, value);
}

/** Gives `parent` exactly `count` children, keeping those it has: new ones cost a layout at every step. */
export function reuseChildren(parent, count, make) {
  while (parent.children.length > count) parent.lastElementChild.remove();
  while (parent.children.length < count) parent.append(make());
  return [...parent.children];
}

/** @param {string} path  strokes on a 24-unit square */
export function icon(path) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", path);
  return svg;
}

export function iconButton(name, path, onclick, key = "") {
  return el("button.icon", { "aria-label": name, title: key ? say("control.with_key", { name, key }) : name, onclick }, icon(path));
}

export const closeButton = (name, onclick) => iconButton(name, "M6 6l12 12M18 6 6 18", onclick);

/** A canvas that stays sharp at any size and pixel density, and is drawn on in CSS pixels. */
export class Surface {
  width = 0;
  height = 0;

  constructor(className, onResize) {
    this.canvas = el(`canvas.${className}`, { "aria-hidden": "true" });
    new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width) return;
      this.width = contentRect.width;
      this.height = contentRect.height;
      onResize();
    }).observe(this.canvas);
  }

  /** @returns {CanvasRenderingContext2D} */
  clear() {
    const { canvas } = this;
    const [width, height] = [this.width, this.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, this.width + 1, this.height + 1);
    return context;
  }
}
