// The shapes of links, in screen pixels. They match what vis-network draws underneath.

export const LOOP = { angle: 1.25 * Math.PI, size: 0.75 }; // The size is in page radii.

/** @typedef {{radius: number, curved: boolean}} Shape  the pages' radius, and whether links bend */

/** A link bends to one side, so that the link back doesn't hide it. A short one must bend more. */
export function roundness(from, to, { radius, curved }) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  return curved ? Math.max(0.12, Math.min(0.8, (2.4 * radius) / length)) : 0;
}

function bend(from, to, shape) {
  const round = roundness(from, to, shape);
  const reach = (1 + round) / 2;
  const [cos, sin] = [Math.cos, Math.sin].map((f) => f((-round * Math.PI) / 2));
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  return { x: from.x + reach * (dx * cos - dy * sin), y: from.y + reach * (dx * sin + dy * cos) };
}

function loopCentre(page, radius) {
  return { x: page.x + radius * Math.cos(LOOP.angle), y: page.y - radius * Math.sin(LOOP.angle) };
}

/** The point at share `t` of the way along a link. */
export function pointOn(from, to, t, shape) {
  if (from === to) return loopCentre(from, shape.radius * (1.7 + LOOP.size));
  const via = bend(from, to, shape);
  const at = (axis) => (1 - t) ** 2 * from[axis] + 2 * t * (1 - t) * via[axis] + t ** 2 * to[axis];
  return { x: at("x"), y: at("y") };
}

export function distanceToLink(point, from, to, shape) {
  const away = ({ x, y }) => Math.hypot(x - point.x, y - point.y);
  if (from === to) return Math.max(0, away(loopCentre(from, shape.radius)) - shape.radius * LOOP.size);
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  if (away(from) + away(to) > 1.5 * length + 20) return Infinity;
  const samples = Math.min(400, Math.ceil(length / 4));
  let least = Infinity;
  for (let i = 1; i < samples; i++) least = Math.min(least, away(pointOn(from, to, i / samples, shape)));
  return least;
}

/** Adds a link to the context's path. */
function traceLink(context, from, to, shape) {
  if (from === to) {
    const { radius } = shape;
    const { x, y } = loopCentre(from, radius);
    context.moveTo(x + radius * LOOP.size, y);
    context.arc(x, y, radius * LOOP.size, 0, 2 * Math.PI);
  } else {
    const via = bend(from, to, shape);
    context.moveTo(from.x, from.y);
    context.quadraticCurveTo(via.x, via.y, to.x, to.y);
  }
}

/** Draws links in one style. Each is a pair of points. */
export function strokeLinks(context, links, shape, { colour, width, dash = [], alpha = 1, arrow = 0 }) {
  context.save();
  Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: width, globalAlpha: alpha });
  context.setLineDash(dash);
  for (const [from, to] of links) {
    // One at a time: without a graphics card, a single path of many crossing curves is far slower.
    context.beginPath();
    traceLink(context, from, to, shape);
    context.stroke();
    if (arrow && from !== to) fillArrow(context, from, to, shape, arrow);
  }
  context.restore();
}

function fillArrow(context, from, to, shape, size) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  if (length < 2 * shape.radius + size / 2) return;
  const backFromEnd = (distance) => pointOn(from, to, 1 - distance / length, shape);
  const [tip, tail] = [shape.radius, shape.radius + size].map(backFromEnd);
  const [dx, dy] = [(tail.y - tip.y) * 0.42, (tip.x - tail.x) * 0.42];
  context.beginPath();
  context.moveTo(tip.x, tip.y);
  context.lineTo(tail.x + dx, tail.y + dy);
  context.lineTo(tail.x - dx, tail.y - dy);
  context.fill();
}
