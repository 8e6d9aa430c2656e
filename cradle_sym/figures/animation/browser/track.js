// Columns of numbers against time, with straight lines between the rows.

/** @import { Packed, Place } from "./film.js" */
/** @import { Vector } from "./vectors.js" */
import { clamp } from "./vectors.js";

export class Track {
  /** @param {Packed} packed */
  constructor(packed) {
    this.t = new Float64Array(decoded(packed.t));
    this.columns = packed.columns;
    this.short = new Uint16Array(decoded(packed.short));
    this.long = new Float64Array(decoded(packed.long));
    this.start = this.t[0];
    this.end = this.t[this.t.length - 1];
  }

  /** @param {number} time @returns {number} the last row that is not later */
  row(time) {
    let [low, high] = [0, this.t.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.t[middle] <= time) low = middle;
      else high = middle;
    }
    return low;
  }

  /** @param {number} column @param {number} row */
  value(column, row) {
    const entry = this.columns[column];
    if (typeof entry === "number") return entry;
    const place = entry[0] * this.t.length + row;
    return entry.length === 1 ? this.long[place] : entry[1] + entry[2] * this.short[place];
  }

  /** @param {number} time */
  at(time) {
    return new Moment(this, time);
  }
}

export class Moment {
  /** @param {Track} track @param {number} time */
  constructor(track, time) {
    this.track = track;
    this.time = time;
    this.row = track.row(time);
    this.next = Math.min(this.row + 1, track.t.length - 1);
    const span = track.t[this.next] - track.t[this.row];
    this.share = span > 0 ? clamp((time - track.t[this.row]) / span, 0, 1) : 0;
  }

  /** @param {number} column */
  value(column) {
    const first = this.track.value(column, this.row);
    return first + this.share * (this.track.value(column, this.next) - first);
  }

  /** @param {number} column of whole numbers, which change only at a row */
  count(column) {
    return Math.round(this.track.value(column, this.row));
  }

  /** @param {Place} place @returns {Vector} */
  point(place) {
    return [this.value(place[0]), this.value(place[1]), this.value(place[2])];
  }

  /** @param {Place} place @param {number} duration @returns {Vector[]} from now backward */
  trail(place, duration, firstRow = 0) {
    const { track } = this;
    const points = [this.point(place)];
    for (let row = this.row; row >= firstRow && track.t[row] > this.time - duration; row--) {
      points.push(/** @type {Vector} */ (place.map((column) => track.value(column, row))));
    }
    return points;
  }
}

/** @param {string} base64 */
function decoded(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}
