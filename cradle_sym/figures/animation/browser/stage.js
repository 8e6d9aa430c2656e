// The canvas that shows a film's scene at one time.

/** @import { Pixel } from "./camera.js" */
/** @import { Film, Place, Shape } from "./film.js" */
/** @import { Moment } from "./track.js" */
/** @import { Vector } from "./vectors.js" */
import { Camera } from "./camera.js";
import { drawCrowd } from "./crowd.js";
import { ofKind } from "./film.js";
import { Log } from "./log.js";
import { COLOURS, cleared, Pen } from "./pen.js";
import { drawPlane } from "./plane.js";
import { drawCompass, drawScaleBar } from "./rulers.js";
import { drawSolid } from "./solid.js";
import { Track } from "./track.js";
import { length } from "./vectors.js";

/**
 * Something that can be dragged.
 * @typedef {object} Handle
 * @property {number} shape
 * @property {number} index
 * @property {string | null} name
 * @property {Vector} point
 * @property {number} radius
 */

const GHOST = 0.3; // its opacity

export class Stage {
  /** @type {Film} */ film;
  /** @type {Camera} */ camera;
  /** @type {Pixel | null} where a drag wants its handle; the view stands still meanwhile */
  pointer = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Film} film
   * @param {Stage | null} earlier whose view to keep
   */
  constructor(canvas, film, earlier) {
    this.canvas = canvas;
    this.film = film;
    this.track = new Track(film.track);
    this.log = new Log(film.log, film.step);
    this.ghost = film.ghost && { shapes: film.ghost.shapes, track: new Track(film.ghost.track) };
    this.now = this.track.at(this.track.start);
    this.camera = new Camera(film.view);
    if (earlier && !film.view.eye === !earlier.film.view.eye) {
      this.camera = earlier.camera;
      this.pointer = earlier.pointer;
      if (!this.pointer) this.camera.reframe(film.view);
    }
  }

  /** @param {number} time */
  aim(time) {
    this.now = this.track.at(time);
    if (this.pointer) return;
    const { view } = this.camera;
    const followed = view.follows && this.film.view.follows;
    const { clientWidth, clientHeight } = this.canvas;
    this.camera.aim(clientWidth, clientHeight, followed ? this.now.point(followed) : [0, 0, 0]);
  }

  /** @param {number} time */
  draw(time) {
    const surface = cleared(this.canvas);
    if (!surface) return;
    this.aim(time);
    const pen = new Pen(surface.context, this.camera);
    const { ghost } = this;
    const drawGhost = () =>
      ghost && pen.faintly(GHOST, () => this.#drawShapes(pen, ghost.shapes, ghost.track.at(time)));
    if (!this.film.view.eye) drawGhost();
    this.#drawShapes(pen, this.film.shapes, this.now);
    if (this.film.view.eye) {
      drawGhost(); // or a floor would cover it
      drawCompass(pen);
    }
    drawScaleBar(pen);
    if (this.pointer) pen.disc(this.pointer, 14, null, COLOURS.blue, 2);
  }

  /** @returns {Handle[]} */
  handles() {
    return this.film.shapes.flatMap((shape) =>
      grips(shape).map(([place, radius], index) => {
        const name = shape.kind === "marker" ? shape.name : null;
        return { shape: shape.id, index, name, point: this.now.point(place), radius };
      }),
    );
  }

  /** @param {Pen} pen @param {Shape[]} shapes @param {Moment} now */
  #drawShapes(pen, shapes, now) {
    const [[crowd], [solid]] = [ofKind(shapes, "crowd"), ofKind(shapes, "solid")];
    if (crowd) drawCrowd(pen, crowd, shapes, now);
    else if (solid) drawSolid(pen, solid, shapes, now, this.film.step);
    else drawPlane(pen, shapes, now, this.film.step);
  }
}

/** @param {Shape} shape @returns {[Place, number][]} each with the radius in which it is taken */
function grips(shape) {
  /** @param {Vector[]} corners */
  const bulk = (corners) => 0.6 * Math.max(...corners.map(length));
  switch (shape.kind) {
    case "balls":
      return shape.centres.map((centre, i) => [centre, shape.radii[i]]);
    case "marker":
      return shape.colour ? [[shape.place, 0]] : [];
    case "solid":
      return [[shape.centre, bulk(shape.outline.corners)]];
    case "crowd": {
      const radii = shape.outlines.map((one) =>
        typeof one === "number" ? one : bulk(one.corners),
      );
      return shape.centres.slice(0, shape.moving).map((at, i) => [at, radii[shape.outlineOf[i]]]);
    }
    default:
      return [];
  }
}
