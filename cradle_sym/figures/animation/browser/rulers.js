// What tells the size of a scene, and the directions in it.

/** @import { Pen } from "./pen.js" */
import { COLOURS } from "./pen.js";

const LONGEST = 100; // pixels
const UNITS = /** @type {const} */ ([
  [1e3, "km"],
  [1, "m"],
  [1e-2, "cm"],
  [1e-3, "mm"],
]);

/**
 * @param {number} value
 * @returns {number} the greatest of 1, 2 or 5 times a power of ten below it
 */
export function roundBelow(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([5, 2].find((digit) => digit * power <= value) ?? 1);
}

/** @param {number} value */
export function numeral(value, digits = 3) {
  const rounded = Number(value.toPrecision(digits));
  const plain = !rounded || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e6);
  return (plain ? String(rounded) : rounded.toExponential()).replaceAll("-", "−");
}

/** @param {Pen} pen */
export function drawScaleBar(pen) {
  const { width, height, scale } = pen.camera;
  const metres = roundBelow(Math.min(LONGEST, width / 5) / scale);
  const [size, unit] = UNITS.find(([size]) => metres >= 0.999 * size) ?? UNITS[3];
  const [left, right, y] = [width - 6 - metres * scale, width - 6, height - 9];
  pen.context.fillStyle = "#ffffffcc";
  pen.context.fillRect(left - 56, y - 9, right - left + 62, 18);
  pen.context.fillStyle = COLOURS.frame;
  pen.context.fillRect(left, y - 0.5, right - left, 1);
  for (const x of [left, right]) pen.context.fillRect(x - 0.5, y - 4, 1, 8);
  pen.text(`${numeral(metres / size)} ${unit}`, [left - 6, y], COLOURS.frame, "right", "12px");
}

/**
 * The world's axes, in a corner.
 * @param {Pen} pen
 */
export function drawCompass(pen) {
  const { right, up, height } = pen.camera;
  const [x, y, arm] = [36, height - 34, 20];
  for (const i of [0, 1, 2]) {
    pen.context.beginPath();
    pen.context.moveTo(x, y);
    pen.context.lineTo(x + arm * right[i], y - arm * up[i]);
    pen.finish(null, "#808080", 1.2);
    pen.text("XYZ"[i], [x + 1.4 * arm * right[i], y - 1.4 * arm * up[i]], "#666", "center", "11px");
  }
}
