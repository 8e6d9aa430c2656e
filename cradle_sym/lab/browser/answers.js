// What the server answers. lab/jobs.py writes these.

/** @import { Film } from "../../figures/animation/browser/film.js" */

/** @typedef {[string, string]} Words in English and Chinese */
/** @typedef {{line: number | null, message: string, zh?: string}} Fault */
/** @typedef {Record<string, string | boolean>} Changes what was typed, by "table.key" */

/**
 * @typedef {object} Entry a scenario to start from
 * @property {string} id
 * @property {string} name of its downloads
 * @property {Words} title
 * @property {Words} about
 * @property {string} text
 * @property {boolean} [scripted]
 */

/**
 * @typedef {object} Opening
 * @property {string} session differs each time that the lab is started
 * @property {Entry | null} given the user's own file
 * @property {{title: Words, entries: Entry[]}[]} gallery
 */

/** @typedef {{min: number, max: number, step: number}} Range */

/**
 * @typedef {object} Control
 * @property {string} id
 * @property {"number" | "word" | "flag"} kind
 * @property {Words} label
 * @property {string} note
 * @property {string | boolean} value
 * @property {string} [unit]
 * @property {string} [example]
 * @property {Range | null} [range]
 * @property {[string, Words][] | null} [options]
 */

/** @typedef {{table: string, controls: Control[], title?: Words, on?: boolean}} Group */
/** @typedef {{t: string, y: string, rate?: string}} Packed arrays; times count from the start */

/**
 * @typedef {object} Curves
 * @property {number} start
 * @property {number} span
 * @property {(Packed & {column: number, name: Words, unit: string})[]} lines
 * @property {{title: Words, columns: number[]}[]} groups lines that can share an axis
 * @property {number} leading
 * @property {(Packed & {key: string, name: Words})[]} energy
 * @property {number} residual
 * @property {Packed & {title: Words, count: number, contacts: string}} impacts
 */

/** @typedef {{text: string, film: Film | null, unseen?: Words}} Pose */

/**
 * @typedef {Pose & {
 *   controls: Group[], curves: Curves, warnings: Words[], blow: object | null, figures: string[]
 * }} Run
 */

/**
 * @typedef {object} Ghost
 * @property {Film | null} film with both models
 * @property {boolean} linear whether the ghost is the linear one
 * @property {number | null} parting
 * @property {string | null} apart the difference at which they count as parted
 * @property {Record<number, Packed>} lines
 * @property {Words[]} warnings
 */

/** @typedef {{rows: [string, string][], latex: string}} Equation its rows are MathML */
/** @typedef {{title: Words, remark: Words, symbolic: Equation[], numeric: Equation[]}} Card */
/** @typedef {{file: string, name: string}} Attachment */

/** @param {string} packed little-endian float32 in base 64 */
export function unpacked(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Float32Array(bytes.buffer);
}
