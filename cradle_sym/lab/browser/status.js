// The channels to the server, and the line that shows a long one's progress and stops it.

import { Channel } from "./channel.js";
import { byId } from "./dom.js";
import { say } from "./words.js";

const QUIET = 500; // ms: a shorter wait shows nothing
const LONG = 4000; // with no progress for so long, a run is still being prepared

export class Status {
  #timer = 0;
  /** In the order in which they are told of. */
  channels = {
    motion: this.#channel("motion"),
    download: this.#channel("download"),
    derivation: this.#channel("derivation"),
    equations: this.#channel("equations"),
    ghost: this.#channel("ghost"),
  };

  show() {
    const all = Object.values(this.channels);
    const slow = all.find((one) => one.busy && performance.now() - one.since >= QUIET);
    const [bar, stop] = [byId("progress", HTMLProgressElement), byId("stop")];
    clearTimeout(this.#timer);
    if (all.some((one) => one.busy)) this.#timer = setTimeout(() => this.show(), QUIET / 2);
    byId("panels").ariaBusy = `${all.some((one) => one.busy)}`;
    byId("status").hidden = !slow && !all.some((one) => one.stopped);
    byId("task").textContent = say(slow ? `task.${slow.name}` : "stopped");
    const waiting = slow === this.channels.motion && slow.share === null;
    byId("compiling").hidden = !waiting || performance.now() - slow.since < LONG;
    bar.hidden = !slow;
    if (typeof slow?.share === "number") bar.value = slow.share;
    else bar.removeAttribute("value");
    stop.textContent = say(slow ? "stop" : "resume");
    stop.onclick = () => {
      for (const one of all) slow ? one.stop() : one.resume();
    };
  }

  /** @param {string} name */
  #channel(name) {
    return new Channel(name, () => this.show());
  }
}
