// The scenario's text, with its lines numbered and its mistakes marked.

/** @import { Fault } from "./answers.js" */
import { button, byId, make } from "./dom.js";
import { say } from "./words.js";

export class Editor {
  #area = byId("text", HTMLTextAreaElement);
  #lines = byId("lines"); // an unseen copy behind it, which wraps alike and carries the marks
  /** @type {Fault[]} */ #faults = [];

  /** @param {(text: string) => void} onType */
  constructor(onType) {
    this.#area.oninput = () => {
      this.#mirror();
      onType(this.#area.value);
    };
  }

  /** @param {string} text */
  show(text) {
    if (this.#area.value === text) return;
    this.#area.value = text;
    this.#mirror();
  }

  /** @param {Fault[]} faults */
  mark(faults) {
    this.#faults = faults;
    this.#area.ariaInvalid = `${faults.length > 0}`;
    this.#mirror();
  }

  /** @param {number} line from 1 */
  goTo(line) {
    const start = this.#area.value.split("\n", line - 1).reduce((n, one) => n + one.length + 1, 0);
    this.#area.focus({ preventScroll: true });
    this.#area.setSelectionRange(start, start);
    this.#lines.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  #mirror() {
    const wrong = new Set(this.#faults.map(({ line }) => line));
    const copy = new DocumentFragment();
    this.#area.value.split("\n").forEach((text, i) => {
      copy.append(make("div", { className: wrong.has(i + 1) ? "wrong" : "" }, text || " "));
    });
    this.#lines.replaceChildren(copy);
  }
}

/** @param {Fault[]} faults @param {((line: number) => void) | null} goTo */
export function faultList(faults, goTo) {
  return faults.slice(0, 10).map(({ line, message }) => {
    const link = line && goTo ? [button(say("line", line), () => goTo(line), "link"), " "] : [];
    const [sentence, ...quoted] = message.split("\n"); // a formula, and a mark under its place
    const excerpt = quoted.length ? [make("samp", {}, quoted.join("\n"))] : [];
    return make("p", {}, ...link, make("span", { lang: "en" }, sentence), ...excerpt);
  });
}
