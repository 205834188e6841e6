// Every page's mark, kept as one picture. A step repaints only the few pages whose state changed.
import { sprite } from "./marks.js";

const MOST_PATCHES = 60;

export class PageLayer {
  #sprites = new Map();
  #states = null;

  constructor(view, theme) {
    Object.assign(this, { view, theme });
    const [width, height] = [view.width, view.height].map((size) => Math.round(size * devicePixelRatio));
    this.canvas = Object.assign(document.createElement("canvas"), { width, height });
    this.context = this.canvas.getContext("2d");
    this.context.scale(devicePixelRatio, devicePixelRatio);
  }

  /** Brings the picture up to date with these states, and copies it to `context`. */
  paint(context, states) {
    const { points, radius, width, height } = this.view;
    if (context.isVector) return states.forEach((state, page) => this.stamp(context, state, page));
    const changed = this.#states && points.filter((_, page) => states[page] !== this.#states[page]);
    this.#states = states;
    const reach = Math.ceil(radius * 1.4 + 2);
    if (!changed || changed.length > MOST_PATCHES) this.#repaint(0, 0, width, height, reach);
    else
      for (const { x, y } of changed)
        this.#repaint(Math.round(x) - reach, Math.round(y) - reach, 2 * reach, 2 * reach, reach);
    context.drawImage(this.canvas, 0, 0, width, height);
  }

  stamp(context, state, page, radius = this.view.radius) {
    const point = this.view.points[page];
    if (!point) return;
    const key = state + radius;
    if (!this.#sprites.has(key)) this.#sprites.set(key, sprite(state, radius, this.theme));
    const image = this.#sprites.get(key);
    const side = image.width / devicePixelRatio;
    context.drawImage(image, Math.round(point.x - side / 2), Math.round(point.y - side / 2), side, side);
  }

  #repaint(left, top, width, height, reach) {
    const { context } = this;
    context.save();
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
    context.clearRect(left, top, width, height);
    this.view.points.forEach(({ x, y }, page) => {
      const touches = x > left - reach && x < left + width + reach && y > top - reach && y < top + height + reach;
      if (touches) this.stamp(context, this.#states[page], page);
    });
    context.restore();
  }
}
