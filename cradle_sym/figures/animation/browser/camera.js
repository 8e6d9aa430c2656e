// A parallel projection, so that everything is to scale.

/** @import { View } from "./film.js" */
/** @import { Vector } from "./vectors.js" */
import { clamp, dot, minus, plus } from "./vectors.js";

/** @typedef {[number, number]} Pixel from the left and from the top, in CSS pixels */

const FOOT = 18; // pixels kept clear for the scale bar
const ZOOMS = [0.25, 200];
const TURN = 0.008; // radians for each pixel

export class Camera {
  /** @type {Vector} */ eye = [0, 0, 1];
  /** @type {Vector} */ right = [1, 0, 0];
  /** @type {Vector} */ up = [0, 1, 0];
  /** @type {Vector} how far the viewer has moved the middle */ shift = [0, 0, 0];
  /** @type {Vector} */ middle = [0, 0, 0];
  width = 1;
  height = 1;
  /** pixels to the metre */
  scale = 1;
  zoom = 1;
  moved = false;

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    if (view.eye) this.#look(Math.atan2(view.eye[1], view.eye[0]), Math.asin(view.eye[2]));
  }

  /**
   * Take a new motion's framing, unless this one holds it and is not much too large.
   * @param {View} view
   */
  reframe(view) {
    const offset = minus(view.middle, this.view.middle);
    const home = new Camera(view);
    const holds = [home.right, home.up].every(
      (axis, i) => Math.abs(dot(offset, axis)) + view.half[i] <= 1.02 * this.view.half[i],
    );
    const filled = view.half.some((half, i) => half > 0.6 * this.view.half[i]);
    const alike = !view.follows && !this.view.follows;
    const { middle, half } = holds && filled && alike ? this.view : view;
    this.view = { ...view, middle, half };
  }

  /** @param {number} width @param {number} height @param {Vector} origin of the view */
  aim(width, height, origin) {
    this.width = width;
    this.height = height;
    const [wide, tall] = this.view.half;
    this.scale = (this.zoom * Math.min(width / wide, Math.max(height - FOOT, 1) / tall)) / 2;
    this.middle = plus(plus(origin, this.view.middle), this.shift);
  }

  /** @param {Vector} point @returns {Pixel} */
  pixel(point) {
    const offset = minus(point, this.middle);
    return [
      this.width / 2 + this.scale * dot(offset, this.right),
      (this.height - FOOT) / 2 - this.scale * dot(offset, this.up),
    ];
  }

  /** @param {Vector} point @param {number} x @param {number} y @returns {Vector} moved by pixels */
  along(point, x, y) {
    return plus(plus(point, this.right, x / this.scale), this.up, -y / this.scale);
  }

  /** @param {number} x @param {number} y */
  pan(x, y) {
    this.shift = this.along(this.shift, -x, -y);
    this.moved = true;
  }

  /** @param {number} x @param {number} y */
  turn(x, y) {
    const bearing = Math.atan2(-this.right[0], this.right[1]) - TURN * x;
    this.#look(bearing, clamp(Math.asin(this.eye[2]) + TURN * y, -Math.PI / 2, Math.PI / 2));
    this.moved = true;
  }

  /** @param {number} factor @param {Pixel} [about] what stays in place; by default the middle */
  magnify(factor, about) {
    const ratio = clamp(this.zoom * factor, ZOOMS[0], ZOOMS[1]) / this.zoom;
    const [x, y] = this.pixel(this.middle);
    this.zoom *= ratio;
    this.scale *= ratio;
    const [left, top] = about ?? [x, y];
    this.pan((1 - ratio) * (left - x), (1 - ratio) * (top - y));
  }

  /** @param {number} bearing @param {number} elevation */
  #look(bearing, elevation) {
    const [c, s] = [Math.cos(bearing), Math.sin(bearing)];
    const [level, rise] = [Math.cos(elevation), Math.sin(elevation)];
    this.eye = [c * level, s * level, rise];
    this.right = [-s, c, 0];
    this.up = [-c * rise, -s * rise, level];
  }
}
