// The other model beside the run: asking for it, and the line that says when they part.

/** @import { Ghost, Words } from "./answers.js" */
/** @import { Good } from "./bench.js" */
/** @import { Channel } from "./channel.js" */
/** @import { Memory } from "./memory.js" */
import { byId } from "./dom.js";
import { written } from "./scales.js";
import { pick, say, wordsOf } from "./words.js";

/**
 * @typedef {object} Listener
 * @property {() => void} changed `ghost` has
 * @property {(time: number) => void} seek
 * @property {(reason: string) => void} explain
 */

const SETTLING = 80; // ms without a newer run

export class GhostBar {
  /** @type {Ghost | null} always that of the last good run */ ghost = null;
  /** @type {Good | null} */ #good = null;
  /** @type {Words | null} why there is none */ #absent = null;
  #box = byId("ghost-shown", HTMLInputElement);
  #channel;
  #listener;

  /** @param {Channel} channel @param {Memory} memory @param {Listener} listener */
  constructor(channel, memory, listener) {
    this.#channel = channel;
    this.#listener = listener;
    this.#box.checked = memory.choices.ghost !== "false";
    this.#box.onchange = () => {
      memory.choose("ghost", `${this.#box.checked}`);
      this.follow(this.#good);
      listener.changed();
    };
    byId("parting").onclick = () => {
      if (this.#absent) listener.explain(say("noGhostBecause", pick(this.#absent)));
      else listener.seek(this.ghost?.parting ?? 0);
    };
  }

  /** @param {Good | null} good null while there is none to go beside */
  follow(good) {
    [this.#good, this.ghost, this.#absent] = [good, null, null];
    this.#channel.drop();
    this.label();
    if (!good || !this.#box.checked) return;
    const done = (/** @type {Ghost | {absent: Words}} */ answer) => {
      if ("absent" in answer) this.#absent = answer.absent;
      else {
        this.ghost = answer;
        this.#listener.changed();
      }
      this.label();
    };
    const body = good.request;
    this.#channel.ask(
      () => ({ job: "ghost", body, done, refused: (x) => done({ absent: wordsOf(x.faults[0]) }) }),
      SETTLING,
    );
  }

  label() {
    const { linear = true, parting = null, apart = null } = this.ghost ?? {};
    const time = written(parting ?? 0, 4);
    const parts = apart ? say("partsBy", apart, time) : say("parts", time);
    byId("ghost-name").textContent = say(linear ? "linear" : "nonlinear");
    byId("ghost-remark").textContent = this.ghost && parting === null ? say("together") : "";
    byId("parting").hidden = parting === null && !this.#absent;
    byId("parting").textContent = this.#absent ? say("noGhost") : parts;
  }
}
