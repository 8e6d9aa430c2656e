// What happens at instants: the stops for a jump, the counts, and the lamps for friction.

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
  readings(time, words) {
    const [now, { counters, lamps, lit }] = [this.track.at(time), this.packed];
    return {
      counts: counters.map(({ label, counts, unknown }) => {
        const count = now.count(counts);
        return `${label[words.place]}${count.toLocaleString("en")}${count === unknown ? "+" : ""}`;
      }),
      lamps: lamps[now.count(lit)].map(({ label, colour }) => ({
        text: label[words.place],
        colour,
      })),
    };
  }
}
