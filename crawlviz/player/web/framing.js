// The camera that shows a whole graph, with room for its labels.
import { LABEL_SCALE } from "./labels.js";
import { clipped } from "./format.js";

const LABELLED_UP_TO_PAGES = 150;

/**
 * Whether an edit calls for a new camera: it replaced every page, or it added some outside a view that held them all.
 * @param {function({x: number, y: number}): boolean} isInView
 */
export function needsReframing(before, after, isInView) {
  const place = ({ x, y }) => [x, y].map(Math.round).join();
  const taken = new Set(before.map(place));
  const replaced = after.length > 1 && !after.some((node) => taken.has(place(node)));
  return replaced || (after.length > before.length && before.every(isInView) && !after.every(isInView));
}

/** @returns {{position: {x: number, y: number}, scale: number}} */
export function frameAll({ width, height, canvas }, scene, { replay, theme }) {
  if (!scene.nodes.length) return { position: { x: 0, y: 0 }, scale: 1 };
  const extent = (axis) => [Math.min, Math.max].map((f) => f(...scene.nodes.map((node) => node[axis])));
  const [[left, right], [top, bottom]] = [extent("x"), extent("y")];
  const context = canvas.getContext("2d");
  context.font = theme.font(LABEL_SCALE);
  const atRight = scene.nodes.length > LABELLED_UP_TO_PAGES ? [] : scene.nodes.filter(({ x }) => x > right - 90);
  const widths = atRight.map(({ id }) => context.measureText(clipped(replay.labels[id], 26)).width);
  const spare = theme.size * (width < 600 ? 1.2 : 3.4);
  const margin = { left: Math.max(spare, theme.size * 2.2), right: Math.min(width / 4, Math.max(0, ...widths)) + spare, bottom: theme.size * 1.8 };
  const inCorner = ({ x, y }) => y < top + 20 && Math.abs(2 * x - left - right) > 0.7 * (right - left);
  margin.top = theme.size * (scene.nodes.some(inCorner) ? 4.3 : 1.7); // The buttons are in the top corners.
  const scale = Math.min(
    (width - margin.left - margin.right) / (right - left + 1),
    (height - margin.top - margin.bottom) / (bottom - top + 1),
    theme.size / 9.5,
  );
  const x = (left + right + (margin.right - margin.left) / scale) / 2;
  const y = (top + bottom + (margin.bottom - margin.top) / scale) / 2;
  return { position: { x, y }, scale: Math.max(scale, 1e-4) };
}
