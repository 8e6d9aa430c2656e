// The types of a film, as film.py and scenery.py write it. Lengths are in metres.

/** @import { Vector } from "./vectors.js" */

/** @typedef {number[]} Place the columns of a track that hold x, y and z */
/**
 * A column is a constant, [its place in `long`], or [its place in `short`, low, unit].
 * @typedef {{t: string, columns: (number | number[])[], short: string, long: string}} Packed
 */
/** @typedef {{corners: Vector[], faces: number[][], normals: Vector[]}} Outline */

/** @typedef {{kind: "balls", centres: Place[], radii: number[], marked: boolean[]}} Balls */
/** @typedef {"string" | "rod" | "beam" | "post"} Role */
/** @typedef {{kind: "lines", role: Role, starts: Place[], ends: Place[]}} Lines */
/**
 * @typedef {object} Marker
 * @property {"marker"} kind
 * @property {string} name
 * @property {boolean} named
 * @property {Place} place
 * @property {string | null} colour none for a fixed point
 * @property {number[]} leaps the rows that it reaches by a jump
 * @property {number} trail in frames
 */
/**
 * @typedef {{kind: "wall", normal: Vector, level: number, stretch: number[], hatch: number}} Wall
 */
/**
 * @typedef {object} Solid
 * @property {"solid"} kind
 * @property {Outline} outline
 * @property {string[]} paints of the faces
 * @property {Place} centre
 * @property {number[]} turn the columns of a quaternion
 * @property {Vector[][]} sticks in its own axes; the first three are those, if it is `traced`
 * @property {Vector[]} dots
 * @property {Place | null} traced
 * @property {number} trail in frames
 * @property {number} longestTrail
 */
/**
 * @typedef {object} Crowd
 * @property {"crowd"} kind
 * @property {(Outline | number)[]} outlines a number is a sphere's radius
 * @property {number[]} outlineOf
 * @property {string[]} paints
 * @property {Place[]} centres
 * @property {number[][]} turns
 * @property {number} moving so many come first
 */
/**
 * @typedef {{kind: "floor", normal: Vector, middle: Vector, sides: Vector[], lines: number}} Floor
 */
/** @typedef {(Balls | Lines | Marker | Wall | Solid | Crowd | Floor) & {id: number}} Shape */

/**
 * @typedef {object} View
 * @property {Vector} middle
 * @property {number[]} half of the width and of the height
 * @property {Vector | null} eye toward the viewer; none in a plane
 * @property {Place} [follows]
 * @property {Vector[]} [room] the low and the high corner of the box that floors are cut to
 */
/**
 * @typedef {object} PackedLog
 * @property {Packed} track
 * @property {{label: string[], counts: number, unknown: number}[]} counters English and Chinese
 *   labels, a column, and the count that stands for "at least so many"
 * @property {{label: string[], colour: string}[][]} lamps each row of them that occurs
 * @property {number} lit the column that says which
 * @property {number} stop the column that is 1 where something happens
 */
/**
 * @typedef {object} Film
 * @property {View} view
 * @property {Shape[]} shapes
 * @property {Packed} track
 * @property {{shapes: Shape[], track: Packed} | null} ghost
 * @property {PackedLog} log
 * @property {number} step the time between two frames
 * @property {number} speed at first, as a multiple of real time
 * @property {Record<"total" | "kinetic" | "potential", Packed>} energy
 */

/**
 * @template {Shape["kind"]} K
 * @param {Shape[]} shapes
 * @param {K} kind
 */
export function ofKind(shapes, kind) {
  return /** @type {Extract<Shape, {kind: K}>[]} */ (shapes.filter((shape) => shape.kind === kind));
}
