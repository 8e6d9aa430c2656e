// Convex solids where they now are: what they hide, and how they are shaded.

/** @import { Camera } from "./camera.js" */
/** @import { Outline } from "./film.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Matrix, Vector } from "./vectors.js" */
import { applied, between, clamp, dot, length, plus, scaled } from "./vectors.js";

/** @typedef {{normal: Vector, level: number}} HalfSpace where normal · x ≥ level */

const CREASE = 0.8; // the cosine between two faces' normals below which their edge is drawn

export class Convex {
  /**
   * @param {Outline | number} outline or a sphere's radius
   * @param {Vector} centre
   * @param {Matrix} turn
   */
  constructor(outline, centre, turn) {
    const round = typeof outline === "number";
    this.outline = round ? null : outline;
    this.centre = centre;
    this.turn = turn;
    this.corners = round ? [] : outline.corners.map((corner) => this.placed(corner));
    this.normals = round ? [] : outline.normals.map((normal) => applied(turn, normal));
    this.faces = round ? [] : outline.faces;
    this.radius = round ? outline : measures(outline).radius;
  }

  /** @param {Vector} point in its own axes */
  placed(point) {
    return plus(this.centre, applied(this.turn, point));
  }

  /**
   * @param {Vector} axis of unit length
   * @param {number} sign
   * @returns {number} the most of sign · axis · x
   */
  reach(axis, sign = 1) {
    if (!this.outline) return sign * dot(axis, this.centre) + this.radius;
    let most = -Infinity;
    for (const corner of this.corners) most = Math.max(most, sign * dot(axis, corner));
    return most;
  }

  /** @param {number} face @returns {number} normal · x in it */
  level(face) {
    return dot(this.normals[face], this.corners[this.faces[face][0]]);
  }

  /** @param {Vector} eye @returns {HalfSpace[]} which together hold all that it can hide */
  lee(eye) {
    const front = [...this.normals.keys()].filter((face) => dot(this.normals[face], eye) > 0);
    return front.map((face) => ({
      normal: scaled(this.normals[face], -1),
      level: 1e-3 * this.radius - this.level(face),
    }));
  }

  /**
   * @param {Pen} pen
   * @param {(face: number, light: number) => string} paint
   * @param {string} edge
   */
  draw(pen, paint, edge) {
    const { eye, scale } = pen.camera;
    const lamp = lampOf(pen.camera);
    const width = Math.min(0.9, (this.radius * scale) / 12);
    if (!this.outline) {
      this.#drawSphere(pen, paint(0, 1), edge, width);
      return;
    }
    const front = this.normals.map((normal) => dot(normal, eye) > 1e-9);
    const { edges, smooth } = measures(this.outline);
    for (const [i, face] of this.faces.entries()) {
      if (!front[i]) continue;
      const colour = paint(i, clamp(dot(this.normals[i], lamp), 0, 1));
      const ring = face.map((corner) => this.corners[corner]);
      // Facets with no line between them would show a seam.
      pen.polygon(ring, colour, smooth && pen.context.globalAlpha === 1 ? colour : null, 0.6);
    }
    const seen = edges.filter(({ faces: [a, b], sharp }) =>
      sharp ? front[a] || front[b] : front[a] !== front[b],
    );
    pen.lines(
      seen.map(({ ends }) => ends.map((end) => this.corners[end])),
      edge,
      width,
    );
  }

  /**
   * Two opposite quarters are darker, to show its spin.
   * @param {Pen} pen
   * @param {string} paint
   * @param {string} edge
   * @param {number} width
   */
  #drawSphere(pen, paint, edge, width) {
    const { context, camera } = pen;
    const [x, y] = camera.pixel(this.centre);
    const size = this.radius * camera.scale;
    pen.disc([x, y], size, paint);
    context.beginPath();
    for (const own of [0, 2]) {
      const axis = /** @type {Vector} */ (this.turn.map((row) => row[own]));
      const tilt = dot(axis, camera.eye);
      const angle = Math.atan2(-dot(axis, camera.up), dot(axis, camera.right));
      context.moveTo(x + size * Math.sin(angle), y - size * Math.cos(angle));
      context.arc(x, y, size, angle - Math.PI / 2, angle + Math.PI / 2);
      context.ellipse(
        x,
        y,
        size * Math.abs(tilt),
        size,
        angle,
        Math.PI / 2,
        -Math.PI / 2,
        tilt < 0,
      );
    }
    context.fillStyle = "#00000038";
    context.fill("evenodd");
    context.drawImage(shading(), x - size, y - size, 2 * size, 2 * size);
    pen.disc([x, y], size, null, edge, width);
  }
}

/**
 * Split a path at the border of some half-spaces.
 * @param {Vector[]} path
 * @param {HalfSpace[]} spaces
 * @returns {{inside: Vector[][], outside: Vector[][]}}
 */
export function split(path, spaces) {
  const [inside, outside] = /** @type {Vector[][][]} */ ([[], []]);
  for (let i = 1; i < path.length; i++) {
    const [start, end] = [path[i - 1], path[i]];
    let [from, to] = [0, 1];
    for (const { normal, level } of spaces) {
      const [first, last] = [dot(normal, start) - level, dot(normal, end) - level];
      if (first < 0) from = Math.max(from, last < 0 ? 1 : first / (first - last));
      else if (last < 0) to = Math.min(to, first / (first - last));
    }
    if (from >= to) outside.push([start, end]);
    else {
      const [entry, exit] = [between(start, end, from), between(start, end, to)];
      inside.push([entry, exit]);
      if (from > 0) outside.push([start, entry]);
      if (to < 1) outside.push([exit, end]);
    }
  }
  return { inside, outside };
}

/** @param {string} colour as #rrggbb @param {number} share of its brightness */
export function dimmed(colour, share) {
  const value = Number.parseInt(colour.slice(1), 16);
  const parts = [16, 8, 0].map((bits) => Math.round(share * ((value >> bits) & 255)));
  return `rgb(${parts.join()})`;
}

/**
 * The light comes from the viewer's upper left.
 * @param {Camera} camera
 */
function lampOf({ eye, right, up }) {
  return plus(plus(scaled(eye, 0.62), right, -0.35), up, 0.7);
}

/** @type {HTMLCanvasElement | undefined} */
let sphereShading;

/** A sphere's light and shade, painted once: a gradient for each of a thousand would be slow. */
function shading() {
  if (sphereShading) return sphereShading;
  const size = 128;
  sphereShading = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const context = /** @type {CanvasRenderingContext2D} */ (sphereShading.getContext("2d"));
  context.scale(size, size);
  const gradient = context.createRadialGradient(0.36, 0.26, 0, 0.42, 0.38, 0.68);
  gradient.addColorStop(0, "#ffffff55");
  gradient.addColorStop(0.45, "#00000000");
  gradient.addColorStop(1, "#00000070");
  context.fillStyle = gradient;
  context.arc(0.5, 0.5, 0.5, 0, 2 * Math.PI);
  context.fill();
  return sphereShading;
}

/** @typedef {{ends: number[], faces: number[], sharp: boolean}} Edge */
/** @type {WeakMap<Outline, {radius: number, edges: Edge[], smooth: boolean}>} */
const known = new WeakMap();

/** @param {Outline} outline */
function measures(outline) {
  const earlier = known.get(outline);
  if (earlier) return earlier;
  /** @type {Map<string, Edge>} */
  const byEnds = new Map();
  for (const [face, ring] of outline.faces.entries()) {
    for (const [i, corner] of ring.entries()) {
      const ends = [corner, ring[(i + 1) % ring.length]].sort((a, b) => a - b);
      const other = byEnds.get(ends.join())?.faces[0] ?? face;
      const sharp = dot(outline.normals[face], outline.normals[other]) < CREASE;
      byEnds.set(ends.join(), { ends, faces: [other, face], sharp });
    }
  }
  const edges = [...byEnds.values()];
  const radius = Math.max(...outline.corners.map(length));
  const found = { radius, edges, smooth: edges.some(({ sharp }) => !sharp) };
  known.set(outline, found);
  return found;
}
