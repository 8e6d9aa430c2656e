// Shapes in a plane: walls, trails, lines, balls and named points, from back to front.

/** @import { Lines, Marker, Shape, Wall } from "./film.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Moment } from "./track.js" */
/** @import { Vector } from "./vectors.js" */
import { ofKind } from "./film.js";
import { COLOURS } from "./pen.js";
import { clamp, minus, plus, scaled } from "./vectors.js";

const THICK = 8; // the radius in pixels below which balls hang on thinner lines

/** @param {Pen} pen @param {Shape[]} shapes @param {Moment} now @param {number} step of a frame */
export function drawPlane(pen, shapes, now, step) {
  const [balls, markers] = [ofKind(shapes, "balls"), ofKind(shapes, "marker")];
  const radius = Math.min(...balls.map(({ radii }) => radii[0]));
  const fineness = clamp((radius * pen.camera.scale) / THICK, 0.15, 1);
  for (const wall of ofKind(shapes, "wall")) drawWall(pen, wall, now);
  for (const marker of markers) {
    const { place, colour, trail, leaps } = marker;
    const first = leaps.findLast((row) => row <= now.row);
    if (colour) pen.trail(settled(marker, now).trail(place, trail * step, first), colour);
  }
  const lines = ofKind(shapes, "lines");
  for (const role of ["string", "rod", "post", "beam"]) {
    for (const one of lines.filter((one) => one.role === role)) {
      drawLines(pen, one, segments(one, now), fineness);
    }
  }
  for (const { centres, radii, marked } of balls) {
    for (const [i, centre] of centres.entries()) pen.ball(now.point(centre), radii[i], marked[i]);
  }
  for (const marker of markers) drawMarker(pen, marker, settled(marker, now));
  const isGhost = pen.context.globalAlpha < 1;
  if (!isGhost) drawNames(pen, markers, now);
}

/**
 * A point that is about to leap waits, and does not streak across.
 * @param {Marker} marker
 * @param {Moment} now
 */
function settled({ leaps }, now) {
  return leaps.includes(now.row + 1) ? now.track.at(now.track.t[now.row]) : now;
}

/** @param {Lines} lines @param {Moment} now */
export function segments({ starts, ends }, now) {
  return starts.map((start, i) => [now.point(start), now.point(ends[i])]);
}

/** @param {Pen} pen @param {Lines} lines @param {Vector[][]} paths */
export function drawLines(pen, { role }, paths, fineness = 1) {
  const width = { string: 1.3 * fineness, rod: 2.6, beam: 1 + 6 * fineness, post: 4 * fineness };
  pen.lines(
    paths,
    role === "string" ? COLOURS.string : COLOURS.frame,
    width[role],
    role === "beam",
  );
}

/** @param {Pen} pen @param {Wall} wall @param {Moment} now */
function drawWall(pen, { normal, level, stretch: [first, last], hatch }, now) {
  /** @type {Vector} */
  const along = [normal[1], -normal[0], 0];
  const foot = scaled(normal, now.value(level));
  const paths = [[plus(foot, along, first), plus(foot, along, last)]];
  for (let i = 0; i <= Math.round((last - first) / hatch); i++) {
    const root = plus(foot, along, first + i * hatch);
    paths.push([root, minus(root, scaled(plus(normal, along), hatch))]);
  }
  pen.lines(paths, COLOURS.frame, 1.2);
}

/** @param {Pen} pen @param {Marker} marker @param {Moment} now */
function drawMarker(pen, { place, colour }, now) {
  const [x, y] = pen.camera.pixel(now.point(place));
  if (colour) pen.disc([x, y], 7.5, colour);
  else {
    pen.context.fillStyle = COLOURS.frame;
    pen.context.fillRect(x - 4.5, y - 4.5, 9, 9);
  }
}

/**
 * Each takes the first corner of its point that is free.
 * @param {Pen} pen
 * @param {Marker[]} markers
 * @param {Moment} now
 */
function drawNames(pen, markers, now) {
  /** @type {{left: number, right: number, y: number}[]} */
  const taken = [];
  for (const marker of markers.filter(({ named }) => named)) {
    const [x, y] = pen.camera.pixel(settled(marker, now).point(marker.place));
    const width = pen.textWidth(marker.name);
    const corners = [x + 9, x - 9 - width].flatMap((left) =>
      [y - 13, y + 15].map((y) => ({ left, right: left + width, y })),
    );
    const free = corners.find(
      (a) =>
        a.right < pen.camera.width &&
        taken.every((b) => a.left > b.right || b.left > a.right || Math.abs(a.y - b.y) > 13),
    );
    const corner = free ?? corners[0];
    taken.push(corner);
    pen.text(marker.name, [corner.left, corner.y], marker.colour ?? COLOURS.frame, "left");
  }
}
