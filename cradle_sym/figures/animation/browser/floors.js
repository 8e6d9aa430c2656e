// The planes that solids stand on.

/** @import { HalfSpace } from "./convex.js" */
/** @import { Floor } from "./film.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Vector } from "./vectors.js" */
import { dimmed, split } from "./convex.js";
import { between, dot, minus, plus, scaled } from "./vectors.js";

/**
 * A bare grid, which stays under a body that the view follows.
 * @param {Pen} pen
 * @param {Floor} floor
 * @param {Vector | null} followed
 */
export function drawGrid(pen, floor, followed) {
  let { middle } = floor;
  for (const side of followed ? floor.sides : []) {
    const along = dot(minus(followed ?? middle, middle), side) / dot(side, side);
    middle = plus(middle, side, Math.round(along));
  }
  pen.lines(gridLines({ ...floor, middle }), "#bfbfbf", 0.9);
}

/**
 * Floors cut to a box and by each other. One seen from behind is only an outline.
 * @param {Pen} pen
 * @param {Floor[]} floors
 * @param {Vector[]} room
 */
export function drawRoom(pen, floors, [low, high]) {
  const sides = [0, 1, 2].flatMap((i) => {
    const normal = /** @type {Vector} */ ([0, 1, 2].map((j) => Number(i === j)));
    return [
      { normal, level: low[i] },
      { normal: scaled(normal, -1), level: -high[i] },
    ];
  });
  for (const floor of floors) {
    const others = floors.filter((other) => other !== floor);
    const spaces = [
      ...sides,
      ...others.map(({ normal, middle }) => ({ normal, level: dot(normal, middle) })),
    ];
    const n = floor.lines;
    const square = [onFloor(floor, -n, -n), onFloor(floor, n, -n)];
    const ring = spaces.reduce(cut, [...square, onFloor(floor, n, n), onFloor(floor, -n, n)]);
    if (dot(floor.normal, pen.camera.eye) > 0) {
      pen.polygon(ring, dimmed("#ffffff", 0.92 + 0.04 * floor.normal[2]), null);
      const grid = gridLines(floor).flatMap((line) => split(line, spaces).inside);
      pen.lines(grid, "#d6d6d6", 0.7);
    }
    pen.polygon(ring, null, "#bbbbbb");
  }
}

/** @param {Floor} floor @param {Vector} point @returns {Vector} straight below it */
export function shadowOn({ normal, middle }, point) {
  return plus(point, normal, -dot(minus(point, middle), normal));
}

/** @param {Floor} floor @param {number} i @param {number} j */
function onFloor({ middle, sides }, i, j) {
  return plus(plus(middle, sides[0], i), sides[1], j);
}

/** @param {Floor} floor */
function gridLines(floor) {
  const n = floor.lines;
  return Array.from({ length: 2 * n + 1 }, (_, i) => [
    [onFloor(floor, i - n, -n), onFloor(floor, i - n, n)],
    [onFloor(floor, -n, i - n), onFloor(floor, n, i - n)],
  ]).flat();
}

/** @param {Vector[]} ring @param {HalfSpace} space @returns {Vector[]} */
function cut(ring, { normal, level }) {
  return ring.flatMap((point, i) => {
    const last = ring[(i || ring.length) - 1];
    const [now, before] = [dot(normal, point) - level, dot(normal, last) - level];
    const crossing = now < 0 !== before < 0 ? [between(point, last, now / (now - before))] : [];
    return now < 0 ? crossing : [...crossing, point];
  });
}
