// The scenario's text, with its lines numbered and its mistakes marked.

/** @import { Fault } from "./answers.js" */
import { button, byId, make } from "./dom.js";
import { pick, say, wordsOf } from "./words.js";

const WIDE = /[\p{Script=Han}\u3000-\u30ff\uff01-\uff60]/u; // two columns of a terminal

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
  return faults.slice(0, 10).map((fault) => {
    const { line } = fault;
    const link = line && goTo ? [button(say("line", line), () => goTo(line), "link"), " "] : [];
    const [sentence, ...quoted] = pick(wordsOf(fault)).split("\n");
    const excerpt = quoted.length ? [make("samp", {}, ...marked(quoted))] : [];
    return make("p", {}, ...link, sentence, ...excerpt);
  });
}

/** A formula with a ^ under its fault, as a text that can wrap. @param {string[]} lines */
function marked(lines) {
  if (lines.length !== 2 || lines[1].trim() !== "^") return [lines.join("\n")];
  const letters = [...lines[0]];
  let at = 0;
  for (let left = lines[1].length - 1; left > 0; at++) left -= WIDE.test(letters[at] ?? "") ? 2 : 1;
  const [before, after] = [letters.slice(0, at), letters.slice(at + 1)].map((x) => x.join(""));
  return [before.trimStart(), make("mark", {}, letters[at] ?? " "), after];
}
