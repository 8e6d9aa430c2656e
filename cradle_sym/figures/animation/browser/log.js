// What happens at instants: the stops for a jump, and the count of impacts.

/** @import { PackedLog } from "./film.js" */
/** @import { Words } from "./words.js" */
import { Track } from "./track.js";

const ONE_CLICK = 0.1; // of a frame: impacts so close together are one stop, at the last of them

export class Log {
  /** @type {number[]} */
  stops = [];

  /** @param {PackedLog} packed @param {number} step of a frame */
  constructor(packed, step) {
    this.packed = packed;
    this.track = new Track(packed.track);
    let first = -Infinity;
    for (const [row, time] of this.track.t.entries()) {
      if (this.track.value(packed.stop, row) < 0.5) continue;
      if (time - first < ONE_CLICK * step) this.stops.pop();
      else first = time;
      this.stops.push(time);
    }
  }

  /** @param {number} time @param {Words} words */
  counter(time, words) {
    const { impacts } = this.packed;
    if (!impacts) return "";
    const count = this.track.at(time).count(impacts.count);
    return `${words.impacts}${count.toLocaleString("en")}${count === impacts.unknown ? "+" : ""}`;
  }
}
