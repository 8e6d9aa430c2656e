// What outlasts a reload: the edits to each scenario, and the viewer's choices.

/** @import { Changes, Entry } from "./answers.js" */

/**
 * @typedef {object} Draft
 * @property {string} text
 * @property {Changes} changes those that the server has yet to enter in the text
 * @property {string} good the last text that ran
 */

const KEY = "cradle-sym-lab";

export class Memory {
  /** @type {Record<string, Draft>} */ drafts = {};
  /** @type {Record<string, string>} */ choices = {};

  /** @param {string} session edits of another are left alone: its file may have changed since */
  constructor(session) {
    this.session = session;
    // A window's own store comes first, so that two windows keep their edits apart.
    const stored = stores().map((store) => read(store));
    Object.assign(this, stored.find((one) => one?.session === session) ?? {});
  }

  /** @param {Entry} entry */
  draftOf(entry) {
    this.drafts[entry.id] ??= { text: entry.text, changes: {}, good: entry.text };
    return this.drafts[entry.id];
  }

  /** @param {string} name @param {string} value */
  choose(name, value) {
    this.choices[name] = value;
    this.save();
  }

  save() {
    const text = JSON.stringify(this);
    for (const store of stores()) {
      try {
        store.setItem(KEY, text);
      } catch {
        // It is full, and the other may not be.
      }
    }
  }
}

function stores() {
  try {
    return [sessionStorage, localStorage];
  } catch {
    return []; // the browser's settings forbid them
  }
}

/** @param {Storage} store */
function read(store) {
  try {
    return JSON.parse(store.getItem(KEY) ?? "null");
  } catch {
    return null;
  }
}
