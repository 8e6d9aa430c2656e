// The energy against time, with a cursor.

/** @import { Film } from "./film.js" */
/** @import { Words } from "./words.js" */
import { COLOURS, cleared, FONT } from "./pen.js";
import { numeral, roundBelow } from "./rulers.js";
import { Track } from "./track.js";

const CURVES = /** @type {const} */ ([
  ["potential", COLOURS.sky, 1.1],
  ["kinetic", COLOURS.orange, 1.1],
  ["total", "#000000", 1.8],
]);
const [TOP, BOTTOM, RIGHT] = [24, 20, 8]; // margins in pixels

export class Trace {
  #drawn = "";
  #left = 0;

  /** @param {HTMLCanvasElement} canvas @param {HTMLElement} cursor @param {Film} film */
  constructor(canvas, cursor, film) {
    this.canvas = canvas;
    this.cursor = cursor;
    this.tracks = CURVES.map(([name]) => new Track(film.energy[name]));
    this.values = this.tracks.map((track) => Array.from(track.t, (_, row) => track.value(0, row)));
    const [low, high] = [Math.min(...this.values.flat()), Math.max(...this.values.flat())];
    const margin = 0.06 * (high - low || Math.abs(high) || 1);
    this.low = low - margin;
    this.high = high + margin;
  }

  /**
   * The curves are drawn again only when they would differ.
   * @param {number} time
   * @param {Words} words
   */
  draw(time, words) {
    const { clientWidth, clientHeight } = this.canvas;
    const look = [clientWidth, clientHeight, devicePixelRatio, words.energy].join();
    if (look !== this.#drawn) this.#drawCurves(words);
    this.#drawn = look;
    this.cursor.style.transform = `translateX(${this.#x(time)}px)`;
  }

  /** @param {number} clientX */
  timeAt(clientX) {
    const { start, end } = this.tracks[0];
    const x = clientX - this.canvas.getBoundingClientRect().left;
    return start + ((end - start) * (x - this.#left)) / (this.#x(end) - this.#left);
  }

  /** @param {number} time */
  #x(time) {
    const { start, end } = this.tracks[0];
    const width = this.canvas.clientWidth - RIGHT - this.#left;
    return this.#left + (width * (time - start)) / (end - start || 1);
  }

  /** @param {Words} words */
  #drawCurves(words) {
    const surface = cleared(this.canvas);
    if (!surface) return;
    const { context, width, height } = surface;
    const floor = height - BOTTOM;
    /** @param {number} value */
    const y = (value) => floor - ((floor - TOP) * (value - this.low)) / (this.high - this.low);
    /** @param {string} text */
    const wide = (text) => context.measureText(text).width;
    /** @type {(text: string, x: number, y: number, align: CanvasTextAlign) => void} */
    const write = (text, x, y, align) => {
      Object.assign(context, { textAlign: align, fillStyle: COLOURS.frame }).fillText(text, x, y);
    };
    Object.assign(context, { font: `12px ${FONT}`, textBaseline: "middle" });

    const levels = ticks(this.low, this.high, 2);
    this.#left = 8 + Math.max(...levels.map(({ label }) => wide(label)));
    for (const { value, label } of levels) {
      write(label, this.#left - 6, y(value), "right");
      context.fillStyle = "#e6e6e6";
      context.fillRect(this.#left, y(value) - 0.5, width - RIGHT - this.#left, 1);
    }
    const { start, end } = this.tracks[0];
    for (const { value, label } of ticks(start, end, width / 160)) {
      const x = this.#x(value);
      if (x + wide(label) / 2 < width - wide(words.time) - 8) write(label, x, floor + 13, "center");
      context.fillRect(x - 0.5, floor, 1, 4);
    }
    context.fillRect(this.#left, floor, width - RIGHT - this.#left, 1);
    write(words.time, width, floor + 13, "right");
    write(words.energy, 0, 9, "left");

    let key = width;
    for (const [i, [name, colour, thickness]] of CURVES.entries()) {
      write(words[name], key, 9, "right");
      key -= wide(words[name]) + 26;
      context.beginPath();
      for (const [row, time] of this.tracks[i].t.entries()) {
        context.lineTo(this.#x(time), y(this.values[i][row]));
      }
      context.moveTo(key + 9, 9);
      context.lineTo(key + 22, 9);
      Object.assign(context, { strokeStyle: colour, lineWidth: thickness }).stroke();
    }
  }
}

/** @param {number} low @param {number} high @param {number} fewest */
function ticks(low, high, fewest) {
  const step = roundBelow((high - low || 1) / fewest);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => {
    const value = (first + i) * step;
    return { value, label: numeral(value, 10) };
  });
}
