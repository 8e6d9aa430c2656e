// One line of requests to the server, on which only the newest counts.

/** @import { Fault } from "./answers.js" */
import { say } from "./words.js";

/** @typedef {{faults: Fault[], text?: string}} Refusal */

/**
 * @template Answer
 * @typedef {object} Errand
 * @property {string} job
 * @property {object} body
 * @property {(answer: Answer) => void} done
 * @property {(refusal: Refusal) => void} refused
 */

export const ROOT = new URL("../../", import.meta.url); // which holds the token
const LEAST_PATIENCE = 150; // ms
const MOST_PATIENCE = 600;

export class Channel {
  /** @type {AbortController | null} */ #flight = null;
  /** @type {(() => Errand<any>) | null} */ #next = null;
  /** @type {(() => Errand<any>) | null} */ #last = null;
  #patience = LEAST_PATIENCE;
  #timer = 0;
  #onChange;
  /** When the present request was sent. */ since = 0;
  /** @type {number | null} how much of it is done */ share = null;
  /** Whether the last request ended with no answer. */ stopped = false;

  /** @param {string} name @param {() => void} onChange told of each change of its state */
  constructor(name, onChange) {
    this.name = name;
    this.#onChange = onChange;
  }

  get busy() {
    return this.#flight !== null || this.#next !== null;
  }

  /**
   * A request that is about to end may do so first, or a moving slider would never show anything.
   * @template Answer
   * @param {() => Errand<Answer>} errand called when its turn comes
   * @param {number} delay in ms, for more changes to come
   */
  ask(errand, delay = 0) {
    const now = performance.now();
    if (!this.busy) this.since = now;
    const wait = Math.max(delay, this.#flight ? this.since + this.#patience - now : 0);
    this.#next = this.#last = errand;
    this.stopped = false;
    clearTimeout(this.#timer);
    if (wait > 0) this.#timer = setTimeout(() => this.#send(), wait);
    else this.#send();
    this.#onChange();
  }

  /** Forget all that was asked. The server stops when the page hangs up. */
  drop() {
    clearTimeout(this.#timer);
    this.#flight?.abort();
    this.#flight = this.#next = null;
    this.stopped = false;
    this.#onChange();
  }

  stop() {
    if (!this.busy) return;
    this.drop();
    this.stopped = true;
    this.#onChange();
  }

  resume() {
    if (this.stopped && this.#last) this.ask(this.#last);
  }

  async #send() {
    clearTimeout(this.#timer);
    if (!this.#next) return;
    const { job, body, done, refused } = this.#next();
    const flight = new AbortController();
    this.#flight?.abort();
    [this.#flight, this.#next, this.share, this.since] = [flight, null, null, performance.now()];
    const answer = await call(job, body, flight.signal, (share) => {
      this.share = share;
      this.#onChange();
    });
    if (flight.signal.aborted) return;
    const took = performance.now() - this.since;
    this.#patience = Math.min(Math.max(2 * took, LEAST_PATIENCE), MOST_PATIENCE);
    this.#flight = null;
    if (answer.cancelled)
      this.stopped = !this.#next; // by another window
    else if (answer.faults) refused(answer);
    else done(answer);
    if (!this.#flight) this.#send();
    this.#onChange();
  }
}

/**
 * @param {string} job
 * @param {object} body
 * @param {AbortSignal} signal
 * @param {(share: number) => void} onProgress
 * @returns {Promise<any>} the last of the answer's lines
 */
async function call(job, body, signal, onProgress) {
  /** @param {string} message */
  const refusal = (message) => ({ faults: [{ line: null, message }] });
  try {
    const options = { method: "POST", body: JSON.stringify(body), signal };
    const response = await fetch(new URL(`jobs/${job}`, ROOT), options);
    if (!response.ok || !response.body) return refusal(await response.text());
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let [rest, last] = ["", null];
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      const lines = part.value.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      for (const message of lines.filter(Boolean).map((line) => JSON.parse(line))) {
        if ("progress" in message) onProgress(message.progress);
        else last = message;
      }
    }
    return last ?? refusal(say("gone"));
  } catch {
    return refusal(say("gone"));
  }
}
