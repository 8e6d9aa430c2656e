// The order in which to paint convex solids.
//
// The depths of their centres are not enough: a small body may lie on the far end of a large one.
// Of two that overlap on the screen, the nearer is on the viewer's side of a plane between them.

/** @import { Camera } from "./camera.js" */
/** @import { Convex } from "./convex.js" */
import { dot, length, minus, scaled } from "./vectors.js";

const TOUCH = 0.02; // of the smaller radius: an overlap that still counts as apart

/** @param {Convex[]} solids @param {Camera} camera @returns {number[]} from back to front */
export function paintingOrder(solids, camera) {
  const depths = solids.map(({ centre }) => dot(centre, camera.eye));
  const boxes = solids.map((solid, i) => ({
    i,
    left: -solid.reach(camera.right, -1),
    right: solid.reach(camera.right),
    low: -solid.reach(camera.up, -1),
    high: solid.reach(camera.up),
  }));
  boxes.sort((a, b) => a.left - b.left);
  /** @type {number[][]} */
  const behind = solids.map(() => []);
  for (const [place, a] of boxes.entries()) {
    for (let next = place + 1; next < boxes.length && boxes[next].left < a.right; next++) {
      const b = boxes[next];
      if (b.low >= a.high || a.low >= b.high) continue;
      const side = nearness(solids[a.i], solids[b.i], camera);
      if (side > 0) behind[b.i].push(a.i);
      else if (side < 0) behind[a.i].push(b.i);
    }
  }
  return afterAllBehind(
    [...solids.keys()].sort((a, b) => depths[a] - depths[b]),
    behind,
  );
}

/**
 * Positive if `b` can hide `a`, negative if `a` can hide `b`, and zero if neither can.
 * @param {Convex} a @param {Convex} b @param {Camera} camera
 */
function nearness(a, b, { eye }) {
  const offset = minus(b.centre, a.centre);
  const [distance, depth] = [length(offset), dot(offset, eye)];
  const radii = a.radius + b.radius;
  if (distance ** 2 - depth ** 2 >= radii ** 2) return 0;
  if (!distance || !(a.outline || b.outline)) return depth;
  const line = scaled(offset, 1 / distance);
  const enough = -TOUCH * Math.min(a.radius, b.radius);
  let widest = -b.reach(line, -1) - a.reach(line);
  let side = depth;
  // Planes on both sides of the line of sight leave a gap to look through.
  let [before, after] = [widest >= enough && depth > 0, widest >= enough && depth < 0];
  if (distance >= 2 * radii) return side;
  for (const [own, other, sign] of /** @type {const} */ ([
    [a, b, 1],
    [b, a, -1],
  ])) {
    for (let face = 0; face < own.normals.length; face++) {
      const normal = own.normals[face];
      const toward = sign * dot(normal, eye);
      if (toward > 0 ? before : after) continue;
      const level = own.level(face);
      if (dot(normal, other.centre) < level) continue;
      const gap = -other.reach(normal, -1) - level;
      if (gap > widest) [widest, side] = [gap, toward];
      if (gap < enough) continue;
      if (toward > 0) before = true;
      else after = true;
      if (before && after) return 0;
    }
  }
  return side;
}

/**
 * A topological sort, which breaks a circle where it meets one.
 * @param {number[]} first
 * @param {number[][]} behind
 */
function afterAllBehind(first, behind) {
  const met = new Uint8Array(first.length);
  const order = [];
  for (const start of first) {
    if (met[start]) continue;
    met[start] = 1;
    const waiting = [start];
    while (waiting.length) {
      const last = waiting[waiting.length - 1];
      const next = behind[last].pop();
      if (next === undefined) {
        order.push(last);
        waiting.pop();
      } else if (!met[next]) {
        met[next] = 1;
        waiting.push(next);
      }
    }
  }
  return order;
}
