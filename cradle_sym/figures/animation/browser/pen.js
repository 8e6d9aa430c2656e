// Draws on a canvas: places are in metres, and widths in CSS pixels.

/** @import { Camera, Pixel } from "./camera.js" */
/** @import { Vector } from "./vectors.js" */

// As in figures/style.py.
export const COLOURS = {
  blue: "#0072B2",
  vermilion: "#D55E00",
  green: "#009E73",
  orange: "#E69F00",
  purple: "#CC79A7",
  sky: "#56B4E9",
  frame: "#4D4D4D",
  string: "#777777",
  steel: "#9FB0BF",
};
export const FONT = "system-ui, sans-serif";
const SIZE = "13px";
const FADES = 12; // steps in which a trail fades

/**
 * Clear a canvas, and give it a pixel for each of the screen's. Null if it is not laid out.
 * @param {HTMLCanvasElement} canvas
 */
export function cleared(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const context = canvas.getContext("2d");
  if (!context || !width || !height) return null;
  const ratio = devicePixelRatio * Math.min(visualViewport?.scale ?? 1, 2);
  const [across, down] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== across || canvas.height !== down) {
    [canvas.width, canvas.height] = [across, down];
  }
  context.setTransform(across / width, 0, 0, down / height, 0, 0);
  context.clearRect(0, 0, width, height);
  context.lineJoin = "round";
  return { context, width, height };
}

export class Pen {
  /** @param {CanvasRenderingContext2D} context @param {Camera} camera */
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
  }

  /** @param {number} opacity @param {() => void} draw */
  faintly(opacity, draw) {
    const before = this.context.globalAlpha;
    this.context.globalAlpha *= opacity;
    draw();
    this.context.globalAlpha = before;
  }

  /** @param {Vector[][]} paths @param {string} colour @param {number} width */
  lines(paths, colour, width, round = false) {
    this.context.beginPath();
    for (const path of paths) this.#trace(path);
    this.context.lineCap = round ? "round" : "butt";
    this.finish(null, colour, width);
  }

  /** @param {Vector[]} ring @param {string | null} fill @param {string | null} edge */
  polygon(ring, fill, edge, width = 0.8) {
    this.context.beginPath();
    this.#trace(ring);
    this.context.closePath();
    this.finish(fill, edge, width);
  }

  /**
   * @param {Pixel} at
   * @param {number} radius
   * @param {string | null} fill
   * @param {string | null} edge
   */
  disc([x, y], radius, fill, edge = null, width = 0.8) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.finish(fill, edge, width);
  }

  /** @param {Vector} centre @param {number} radius @param {boolean} marked */
  ball(centre, radius, marked) {
    const [x, y] = this.camera.pixel(centre);
    const size = radius * this.camera.scale;
    const paint = marked ? COLOURS.orange : COLOURS.steel;
    this.disc([x, y], size, paint, COLOURS.frame, Math.min(0.9, size / 6));
    if (size > 2) this.disc([x - 0.35 * size, y - 0.35 * size], size / 4, "#ffffff99");
  }

  /**
   * @param {Vector[]} points from the newest
   * @param {string} colour
   * @param {(path: Vector[]) => Vector[][]} shown the parts of a path to draw
   */
  trail(points, colour, shown = (path) => [path]) {
    const stride = Math.ceil(points.length / FADES);
    for (let i = 0; i < points.length - 1; i += stride) {
      const paths = shown(points.slice(i, i + stride + 1));
      this.faintly(0.8 * (1 - i / points.length), () => this.lines(paths, colour, 1.6));
    }
  }

  /**
   * @param {string} text
   * @param {Pixel} at
   * @param {string} colour
   * @param {CanvasTextAlign} align
   */
  text(text, [x, y], colour, align = "center", font = SIZE) {
    Object.assign(this.context, { font: `${font} ${FONT}`, fillStyle: colour, textAlign: align });
    this.context.textBaseline = "middle";
    // A white rim, so that it reads across a line.
    Object.assign(this.context, { strokeStyle: "#ffffffdd", lineWidth: 3 }).strokeText(text, x, y);
    this.context.fillText(text, x, y);
  }

  /** @param {string} text */
  textWidth(text) {
    return Object.assign(this.context, { font: `${SIZE} ${FONT}` }).measureText(text).width;
  }

  /**
   * Paint the present path.
   * @param {string | null} fill
   * @param {string | null} edge
   * @param {number} width
   */
  finish(fill, edge, width) {
    if (fill) {
      this.context.fillStyle = fill;
      this.context.fill();
    }
    if (edge) {
      this.context.strokeStyle = edge;
      this.context.lineWidth = width;
      this.context.stroke();
    }
  }

  /** @param {Vector[]} path */
  #trace(path) {
    for (let i = 0; i < path.length; i++) {
      const [x, y] = this.camera.pixel(path[i]);
      if (i) this.context.lineTo(x, y);
      else this.context.moveTo(x, y);
    }
  }
}
