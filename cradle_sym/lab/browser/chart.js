// One plot on a canvas. Its cursor lies above that, so that playing redraws nothing.

/** @import { Limits } from "./scales.js" */
import { make } from "./dom.js";
import { limitsOf, ticksOf, valueAt, written } from "./scales.js";

/**
 * @typedef {object} Series
 * @property {Float32Array} t from the start of the run
 * @property {Float32Array} y
 * @property {Float32Array} [x] in a phase plane
 * @property {string} colour
 * @property {"line" | "ghost" | "stems"} look
 */

/**
 * @typedef {object} Picture
 * @property {Series[]} series
 * @property {string} across what the horizontal axis shows
 * @property {{start: number, span: number} | null} clock null for a phase plane
 * @property {number | null} [mark] a time to point out
 */

const [TOP, RIGHT, BOTTOM] = [6, 10, 34];
const FONT = "11px system-ui, sans-serif";
const [INK, GRID] = ["#5b6570", "#e8ebef"];

export class Chart {
  #canvas = make("canvas", { role: "img" });
  #cursor = make("div", { className: "cursor" });
  element = make("div", { className: "chart" }, this.#canvas, this.#cursor);
  /** @type {Picture | null} */ #picture = null;
  /** @type {(x: number) => number} */ #x = (x) => x;
  /** @type {(y: number) => number} */ #y = (y) => y;
  #elapsed = 0;
  #size = { width: 0, height: 0 }; // asking the element would lay the page out for each plot

  /** @param {(elapsed: number) => void} seek */
  constructor(seek) {
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      this.#draw();
    }).observe(this.element);
    /** @param {MouseEvent} event */
    const scrub = (event) => {
      const { left, top } = this.element.getBoundingClientRect();
      const elapsed = this.#timeAt(event.clientX - left, event.clientY - top);
      if (elapsed !== null) seek(elapsed);
    };
    this.element.onclick = scrub;
    this.element.onpointermove = (event) => event.buttons === 1 && scrub(event);
  }

  /** @param {Picture} picture @param {string} title */
  show(picture, title) {
    this.#picture = picture;
    this.#canvas.ariaLabel = title;
    this.#cursor.className = picture.clock ? "cursor" : "dot";
    this.#draw();
  }

  /** @param {number} elapsed */
  follow(elapsed) {
    this.#elapsed = elapsed;
    const { clock, series } = this.#picture ?? {};
    const path = series?.at(-1);
    if (clock) this.#cursor.style.translate = `${this.#x(clock.start + elapsed)}px 0`;
    else if (path?.x) {
      const [x, y] = [path.x, path.y].map((values) => valueAt(path.t, values, elapsed));
      this.#cursor.style.translate = `${this.#x(x)}px ${this.#y(y)}px`;
    }
  }

  /** @param {number} x @param {number} y in pixels */
  #timeAt(x, y) {
    const { clock, series } = this.#picture ?? {};
    if (clock) {
      const [first, last] = [this.#x(clock.start), this.#x(clock.start + clock.span)];
      return (clock.span * (x - first)) / (last - first);
    }
    const path = series?.at(-1);
    if (!path?.x) return null;
    const away = path.x.map((one, i) => Math.hypot(this.#x(one) - x, this.#y(path.y[i]) - y));
    return path.t[away.reduce((best, one, i) => (one < away[best] ? i : best), 0)];
  }

  #draw() {
    const { width, height } = this.#size;
    const pen = this.#canvas.getContext("2d");
    if (!this.#picture || !width || !pen) return;
    const { series, clock, mark } = this.#picture;
    this.#canvas.width = Math.round(width * devicePixelRatio);
    this.#canvas.height = Math.round(height * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.#axes(pen, this.#picture, width, height);
    pen.lineJoin = "round";
    for (const one of series) {
      pen.strokeStyle = pen.fillStyle = one.colour;
      pen.globalAlpha = one.look === "ghost" ? 0.45 : 1;
      pen.lineWidth = one.look === "line" && clock ? 1.5 : 1;
      pen.setLineDash(one.look === "ghost" ? [4, 3] : []);
      if (one.look === "stems") this.#stems(pen, one, clock?.start ?? 0);
      else this.#line(pen, one, clock?.start ?? 0);
    }
    if (typeof mark === "number") {
      Object.assign(pen, { strokeStyle: "#222", globalAlpha: 1, lineWidth: 1 });
      pen.setLineDash([2, 3]);
      pen.stroke(new Path2D(`M${this.#x(mark)} ${TOP}V${height - BOTTOM}`));
    }
    this.follow(this.#elapsed);
  }

  /**
   * @param {CanvasRenderingContext2D} pen @param {Picture} picture
   * @param {number} width @param {number} height
   */
  #axes(pen, { series, clock, across }, width, height) {
    /** @type {Limits} */
    const xs = clock
      ? [clock.start, clock.start + clock.span]
      : limitsOf(series.flatMap((one) => one.x ?? []));
    const stems = series.some((one) => one.look === "stems");
    const ys = limitsOf([...series.map((one) => one.y), new Float32Array(Number(stems))]);
    const floor = height - BOTTOM;
    const levels = series.length ? ticksOf(ys, Math.max((floor - TOP) / 22, 5)) : [];
    Object.assign(pen, { font: FONT, fillStyle: INK, textBaseline: "middle", textAlign: "right" });
    const left = 8 + Math.max(32, ...levels.map((y) => pen.measureText(written(y, 9)).width));
    this.#x = (x) => left + ((x - xs[0]) / (xs[1] - xs[0])) * (width - RIGHT - left);
    this.#y = (y) => floor - ((y - ys[0]) / (ys[1] - ys[0])) * (floor - TOP);
    const grid = new Path2D();
    grid.rect(left, TOP, width - RIGHT - left, floor - TOP);
    for (const y of levels) {
      grid.addPath(new Path2D(`M${left} ${this.#y(y)}H${width - RIGHT}`));
      pen.fillText(written(y, 9), left - 5, this.#y(y));
    }
    pen.textAlign = "center";
    for (const x of ticksOf(xs, (width - left) / 48)) {
      grid.addPath(new Path2D(`M${this.#x(x)} ${TOP}V${floor}`));
      const half = pen.measureText(written(x, 9)).width / 2;
      pen.fillText(written(x, 9), Math.min(this.#x(x), width - half), floor + 11);
    }
    pen.fillText(across, (left + width - RIGHT) / 2, floor + 26);
    pen.strokeStyle = GRID;
    pen.stroke(grid);
  }

  /** A point that would not move the pen by half a pixel is left out.
   * @param {CanvasRenderingContext2D} pen @param {Series} series @param {number} start
   */
  #line(pen, { t, x, y }, start) {
    let [lastX, lastY] = [Infinity, Infinity];
    pen.beginPath();
    for (let i = 0; i < t.length; i++) {
      const [across, up] = [this.#x(x ? x[i] : start + t[i]), this.#y(y[i])];
      if (Math.abs(across - lastX) < 0.5 && Math.abs(up - lastY) < 0.5) continue;
      pen.lineTo(across, up);
      [lastX, lastY] = [across, up];
    }
    pen.stroke();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Series} series @param {number} start */
  #stems(pen, { t, y }, start) {
    for (let i = 0; i < t.length; i++) {
      const [across, up] = [this.#x(start + t[i]), this.#y(y[i])];
      pen.fillRect(across - 0.5, up, 1, this.#y(0) - up);
      pen.fillRect(across - 2, up - 2, 4, 4);
    }
  }
}
