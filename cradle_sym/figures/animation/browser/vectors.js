// Vectors in space. A plane's have z = 0.

/** @typedef {[number, number, number]} Vector */
/** @typedef {[Vector, Vector, Vector]} Matrix rows */

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const plus = (a, b, times = 1) => [
  a[0] + times * b[0],
  a[1] + times * b[1],
  a[2] + times * b[2],
];

/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => plus(a, b, -1);

/** @type {(a: Vector, factor: number) => Vector} */
export const scaled = (a, factor) => [factor * a[0], factor * a[1], factor * a[2]];

/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const between = (a, b, share) => plus(a, minus(b, a), share);

/** @type {(a: Vector) => number} */
export const length = (a) => Math.sqrt(dot(a, a));

/** @type {(m: Matrix, a: Vector) => Vector} */
export const applied = (m, a) => [dot(m[0], a), dot(m[1], a), dot(m[2], a)];

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(quaternion: ArrayLike<number>) => Matrix} from w, x, y, z of any length */
export const rotation = (quaternion) => {
  const [w, x, y, z] = Array.from(quaternion);
  const s = 2 / (w * w + x * x + y * y + z * z);
  return [
    [1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y)],
    [s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x)],
    [s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y)],
  ];
};
