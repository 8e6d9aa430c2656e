// Axes: their limits, their ticks, and numbers as a reader would write them.

/** @typedef {[number, number]} Limits */

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const FLAT = 1e-6; // of a value: less change is rounding

/** With a margin, and never of no width. @param {Float32Array[]} arrays @returns {Limits} */
export function limitsOf(arrays) {
  let [low, high] = [Infinity, -Infinity];
  for (const values of arrays) {
    for (const value of values) {
      if (value < low && value > -Infinity) low = value;
      if (value > high && value < Infinity) high = value;
    }
  }
  if (low > high) return [0, 1];
  const size = Math.max(-low, high);
  const margin = high - low > FLAT * size ? 0.06 * (high - low) : 0.1 * size || 1;
  return [low - margin, high + margin];
}

/** At most `most`, on round numbers. @param {Limits} limits @param {number} most */
export function ticksOf([low, high], most) {
  const rough = (high - low) / Math.max(most, 3);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count || 0 }, (_, i) => (first + i) * step);
}

/** @param {number} value @param {number} digits */
export function written(value, digits = 3) {
  const short = Number(value.toPrecision(digits));
  const size = Math.abs(short);
  if (!size || !Number.isFinite(size) || (size >= 1e-4 && size < 1e5)) {
    return `${short}`.replace("-", "−");
  }
  const [mantissa, power] = short.toExponential().split("e");
  const raised = [...`${Number(power)}`].map((sign) => RAISED[Number(sign)] ?? "⁻").join("");
  return `${mantissa.replace("-", "−")}×10${raised}`;
}

/** The value at a time, on a straight line between its neighbours.
 * @param {Float32Array} t @param {Float32Array} values @param {number} time
 */
export function valueAt(t, values, time) {
  let [low, high] = [0, t.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (t[middle] <= time) low = middle;
    else high = middle;
  }
  const share = Math.min(Math.max((time - t[low]) / (t[high] - t[low]) || 0, 0), 1);
  return values[low] + share * (values[high] - values[low]);
}
