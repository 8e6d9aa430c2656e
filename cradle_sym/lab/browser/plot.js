// A chart under its heading and its legend, which reads off the cursor and hides lines.

/** @import { Picture, Series } from "./chart.js" */
import { Chart } from "./chart.js";
import { button, make } from "./dom.js";
import { valueAt, written } from "./scales.js";

/** @typedef {Series & {name: string}} Named a ghost has the name of what it shadows */

const UNSEEN = 1e-7; // of a line's reach: a smaller reading is rounding
const ROOM = 7; // characters of a reading

/** With fewer digits where need be, so that its power of ten is never cut off.
 * @param {number} value
 */
function brief(value) {
  const power = (/** @type {number} */ decimals) =>
    value.toExponential(decimals).replaceAll("-", "−").replace("+", "");
  const forms = [written(value), written(value, 2), power(1)];
  return forms.find((form) => form.length <= ROOM && !form.includes("×")) ?? power(0);
}

export class Plot {
  #legend = make("div", { className: "legend" });
  #remark = make("small");
  /** @type {Set<string>} */ #hidden = new Set();
  /** @type {{series: Series, least: number, reading: HTMLElement}[]} */ #readings = [];
  #chart;

  /** @param {string} id @param {(elapsed: number) => void} seek @param {Node[]} heading */
  constructor(id, seek, ...heading) {
    this.#chart = new Chart(seek);
    const caption = make("figcaption", {}, ...heading, this.#remark);
    this.element = make("figure", { id }, caption, this.#chart.element, this.#legend);
  }

  /** @param {Omit<Picture, "series">} picture @param {Named[]} series */
  show(picture, series, title = "", remark = "") {
    const listed = picture.clock ? series.filter((one) => one.look !== "ghost") : [];
    const redraw = () => {
      const shown = series.filter((one) => !this.#hidden.has(one.name));
      this.#chart.show({ ...picture, series: shown }, title);
    };
    const reach = Math.max(...listed.map(({ y }) => y.reduce((a, b) => Math.max(a, b, -b), 0)));
    this.#remark.textContent = remark;
    this.#readings = [];
    this.#legend.replaceChildren(...listed.map((one) => this.#key(one, UNSEEN * reach, redraw)));
    redraw();
  }

  /** @param {number} elapsed */
  follow(elapsed) {
    this.#chart.follow(elapsed);
    for (const { series, least, reading } of this.#readings) {
      const value = valueAt(series.t, series.y, elapsed);
      reading.textContent = brief(Math.abs(value) > least ? value : 0);
    }
  }

  /** @param {Named} series @param {number} least @param {() => void} redraw */
  #key(series, least, redraw) {
    const key = button(series.name, () => {
      if (!this.#hidden.delete(series.name)) this.#hidden.add(series.name);
      key.ariaPressed = `${!this.#hidden.has(series.name)}`;
      redraw();
    });
    key.ariaPressed = `${!this.#hidden.has(series.name)}`;
    key.style.setProperty("--colour", series.colour);
    if (series.look === "line") {
      const reading = key.appendChild(make("span"));
      this.#readings.push({ series, least, reading });
    }
    return key;
  }
}
