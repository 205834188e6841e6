// Where page labels go. They keep one size at any zoom, and a label with no room is left out.
import { clipped } from "./format.js";

export const LABEL_SCALE = 0.95;
const LETTERS = [34, 30, 26, 22, 18, 14, 10]; // A label is shortened until it fits.
const MOST_LABELS = 220;
const CELL = 4;
const TOUCH = 4;

export function isInView({ x, y }, { width, height }) {
  return x >= 0 && x <= width && y >= 0 && y <= height;
}

/** Whether a box covers part of another. Edges may touch, since text doesn't fill its line. */
export function overlapsAny(box, others) {
  const meet = (other, start, size) =>
    box[start] + TOUCH < other[start] + other[size] && other[start] + TOUCH < box[start] + box[size];
  return [...others].some((other) => meet(other, "left", "width") && meet(other, "top", "height"));
}

/** Which cells of the screen are taken. */
class Room {
  constructor(width, height) {
    this.columns = Math.ceil(width / CELL);
    this.rows = Math.ceil(height / CELL);
    this.taken = new Uint8Array(this.columns * this.rows);
  }

  #cells({ left, top, width, height }) {
    const cell = (value) => Math.round(value / CELL);
    return [cell(left), cell(top), cell(left + width), cell(top + height)];
  }

  isFree(box) {
    const [left, top, right, bottom] = this.#cells(box);
    if (left < 0 || top < 0 || right > this.columns || bottom > this.rows) return false;
    for (let row = top; row < bottom; row++) {
      if (this.taken.subarray(row * this.columns + left, row * this.columns + right).includes(1)) return false;
    }
    return true;
  }

  take(box) {
    const [left, top, right, bottom] = this.#cells(box);
    if (right <= 0 || left >= this.columns) return;
    for (let row = Math.max(0, top); row < Math.min(bottom, this.rows); row++) {
      const at = row * this.columns;
      this.taken.fill(1, at + Math.max(0, left), at + Math.min(right, this.columns));
    }
  }
}

/**
 * Places labels for one view, so that they stay still from step to step.
 * @returns {Map<number, {text: string, left: number, top: number, width: number, height: number}>}
 */
export function placeLabels(context, { points, radius, width, height }, { scene, graph, replay, theme }) {
  context.font = theme.font(LABEL_SCALE);
  const room = new Room(width, height);
  const badge = scene.network.nodes.length <= MOST_LABELS ? theme.size * 1.3 : 0; // Room for the count of skips.
  const visible = [];
  points.forEach(({ x, y }, page) => {
    if (!isInView({ x, y }, { width, height })) return;
    room.take({ left: x - radius - badge, top: y - radius, width: 2 * radius + badge, height: 2 * radius });
    visible.push(page);
  });
  const farness = (page) => graph.nodeOf[page].depth + (replay.end.stateOf(page) === "unreachable" ? points.length : 0);
  visible.sort((a, b) => farness(a) - farness(b));
  // In a crowd, the pages near the start are named, and the rest wait for a closer look.
  const crowded = visible.length > MOST_LABELS;
  const wanted = crowded ? visible.filter((page) => farness(page) <= 1).slice(0, 40) : visible;

  const labels = new Map();
  const line = theme.size * LABEL_SCALE * 1.1;
  const gap = radius * 1.3 + 3;
  for (const page of wanted) {
    const { x, y } = points[page];
    const sides = LETTERS.map((letters) => {
      const text = clipped(replay.labels[page], letters);
      const size = { text, width: context.measureText(text).width, height: line };
      const right = { left: x + gap, top: y - line / 2, ...size };
      const left = { left: x - gap - size.width, top: y - line / 2, ...size };
      const centred = Math.max(CELL, Math.min(x - size.width / 2, width - size.width - CELL));
      const above = { left: centred, top: y - gap - line, ...size };
      const below = { left: centred, top: y + gap, ...size };
      const branches = graph.nodeOf[page].children && (scene.network.sparse || graph.nodeOf[page].depth === 0);
      return branches ? [above, right, below, left] : [right, below, above, left];
    });
    // A shorter label on the usual side is easier to match to its page than a whole one elsewhere.
    const boxes = [0, 1, 2, 3].flatMap((side) => sides.map((choices) => choices[side]));
    const box = boxes.find((candidate) => room.isFree(candidate));
    if (!box) continue;
    room.take({ ...box, left: box.left - 3, width: box.width + 6 });
    labels.set(page, box);
  }
  return labels;
}
