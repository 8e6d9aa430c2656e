// The scenario that is being worked on: every way to change it, and its last good run.

/** @import { Drag } from "../../figures/animation/browser/gestures.js" */
/** @import { Entry, Fault, Pose, Run } from "./answers.js" */
/** @import { Channel, Errand } from "./channel.js" */
/** @import { Draft, Memory } from "./memory.js" */

/** @typedef {{entry: Entry, run: Run, request: {text: string, scripted: boolean}}} Good */

/**
 * @typedef {object} Listener
 * @property {(good: Good, fresh: boolean) => void} ran `fresh` if it is to play from its start
 * @property {(pose: Pose) => void} posed during a drag
 * @property {(faults: Fault[], field: string | null) => void} refused
 * @property {() => void} changed the text has
 */

const TYPING = 400; // ms without a key

export class Bench {
  /** @type {Good | null} */ good = null;
  /** @type {Draft | null} what `revert` took away, until the next change */ reverted = null;
  /** @type {string | null} the one that was changed last */ #field = null;
  #fresh = true;
  #posed = false; // whether a drag has taken the place of the last good run
  #memory;
  #channel;
  #listener;

  /** @param {Entry} entry @param {Memory} memory @param {Channel} channel @param {Listener} listener */
  constructor(entry, memory, channel, listener) {
    this.entry = entry;
    this.#memory = memory;
    this.#channel = channel;
    this.#listener = listener;
  }

  get draft() {
    return this.#memory.draftOf(this.entry);
  }

  get edited() {
    return this.draft.text !== this.entry.text;
  }

  /** Its last good run comes first, for its draft may be wrong or long. @param {Entry} entry */
  open(entry) {
    [this.entry, this.#fresh, this.#field, this.reverted] = [entry, true, null, null];
    this.#memory.choose("entry", entry.id);
    this.#channel.drop();
    this.#listener.changed();
    const { text, changes, good } = this.draft;
    if (good === text && !Object.keys(changes).length) this.#run();
    else {
      this.#channel.ask(() => ({
        job: "run",
        body: this.#request(good),
        done: (/** @type {Run} */ run) => {
          this.#accept(run);
          this.#run();
        },
        refused: () => this.#run(),
      }));
    }
  }

  /** @param {string} text the whole of it, from the editor */
  type(text) {
    Object.assign(this.draft, { text, changes: {} });
    this.#channel.drop();
    this.#edit(null, TYPING);
  }

  /** @param {string} field @param {string | boolean} value */
  set(field, value) {
    this.draft.changes[field] = value;
    this.#edit(field);
  }

  /** Go back to the scenario as it came, or from there to the edits again. */
  revert() {
    const { text } = this.entry;
    const [before, back] = [{ ...this.draft }, this.reverted];
    Object.assign(this.draft, back ?? { text, changes: {} });
    this.#fresh = true;
    this.#channel.drop();
    this.#edit(null);
    this.reverted = back ? null : before;
    this.#listener.changed();
  }

  /** Each move is made from the text as it was before the drag. @param {Drag} drag */
  drag({ phase, shape, index, name, point, time }) {
    if (phase === "start") return;
    if (phase === "cancel") {
      this.#channel.drop();
      this.#run();
      return;
    }
    const grip = { shape, item: index, name, point, time };
    this.#channel.ask(() => ({
      job: "pose",
      body: { ...this.#request(this.draft.text), changes: this.draft.changes, grip },
      done: (/** @type {Pose} */ pose) => {
        this.#posed = true;
        this.#listener.posed(pose);
        if (phase !== "end") return;
        Object.assign(this.draft, { text: pose.text, changes: {} });
        this.#fresh = true;
        this.#edit(null);
      },
      refused: ({ faults }) => {
        if (phase === "end") this.#showGood(true);
        this.#listener.refused(faults, null);
      },
    }));
  }

  /** @param {string | null} field */
  #edit(field, delay = 0) {
    [this.#field, this.reverted] = [field, null];
    this.#memory.save();
    this.#run(delay);
    this.#listener.changed();
  }

  #run(delay = 0) {
    this.#channel.ask(() => this.#errand(), delay);
  }

  /** @returns {Errand<Run>} */
  #errand() {
    const { draft } = this;
    const changes = { ...draft.changes };
    /** @param {string} text */
    const enter = (text) => {
      draft.text = text;
      for (const [field, value] of Object.entries(changes)) {
        if (draft.changes[field] === value) delete draft.changes[field];
      }
      this.#memory.save();
      this.#listener.changed();
    };
    return {
      job: "run",
      body: { ...this.#request(draft.text), changes },
      done: (run) => {
        this.#accept(run, () => enter(run.text));
      },
      refused: ({ faults, text }) => {
        if (text !== undefined) enter(text);
        if (this.#posed) this.#showGood(true);
        this.#listener.refused(faults, this.#field);
      },
    };
  }

  /** @param {Run} run */
  #accept(run, enter = () => {}) {
    const fresh = this.#fresh;
    [this.draft.good, this.#fresh] = [run.text, false];
    this.good = { entry: this.entry, run, request: this.#request(run.text) };
    enter();
    this.#showGood(fresh);
  }

  /** @param {boolean} fresh */
  #showGood(fresh) {
    this.#posed = false;
    if (this.good) this.#listener.ran(this.good, fresh);
  }

  /** @param {string} text */
  #request(text) {
    return { text, scripted: this.entry.scripted ?? false };
  }
}
