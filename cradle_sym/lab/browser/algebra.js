// The equations and the derivation of the last good run. Each is fetched only while it is seen.

/** @import { Attachment, Card } from "./answers.js" */
/** @import { Good } from "./bench.js" */
/** @import { Channel, Refusal } from "./channel.js" */
import { ROOT } from "./channel.js";
import { byId, make } from "./dom.js";
import { fitEquations, showCards } from "./equations.js";
import { language, pick, say, wordsOf } from "./words.js";

const SETTLING = { equations: 60, derivation: 400 }; // ms without a newer run

export class Algebra {
  #places = { equations: byId("equations"), derivation: byId("derivation") };
  #asked = { equations: "", derivation: "" };
  /** @type {Good | null} */ #good = null;
  #channels;

  /** @param {{equations: Channel, derivation: Channel}} channels */
  constructor(channels) {
    this.#channels = channels;
    const fit = () => fitEquations(this.#places.equations);
    new ResizeObserver(fit).observe(this.#places.equations);
    document.fonts.addEventListener("loadingdone", fit);
    // A link in the markup would hold up the film.
    document.head.append(
      make("link", { rel: "stylesheet", href: new URL("maths.css", ROOT).href }),
    );
  }

  /** @param {Good} good */
  show(good) {
    if (good.entry !== this.#good?.entry) {
      for (const place of Object.values(this.#places)) place.replaceChildren();
      this.#asked = { equations: "", derivation: "" };
    }
    this.#good = good;
    this.refresh();
  }

  /** After a change of the language, or of what is seen. */
  refresh() {
    const { equations, derivation } = this.#places;
    this.#fetch("equations", (/** @type {{equations: Card[]}} */ answer) => {
      showCards(equations, answer.equations);
    });
    this.#fetch("derivation", (/** @type {Attachment} */ { file }) => {
      const frame = make("iframe", { title: say("derivation"), allow: "clipboard-write *" });
      frame.src = new URL(file, ROOT).href;
      derivation.replaceChildren(frame);
    });
  }

  /**
   * @template Answer
   * @param {"equations" | "derivation"} job
   * @param {(answer: Answer) => void} show
   */
  #fetch(job, show) {
    if (!this.#good) return;
    const [place, channel] = [this.#places[job], this.#channels[job]];
    const body = { ...this.#good.request, blow: this.#good.run.blow, lang: language() };
    const wanted = JSON.stringify(body);
    if (this.#asked[job] === wanted) return;
    place.classList.add("stale");
    channel.drop();
    this.#asked[job] = place.offsetParent ? wanted : "";
    if (!place.offsetParent) return;
    const done = (/** @type {Answer} */ answer) => {
      place.classList.remove("stale");
      show(answer);
    };
    const refused = (/** @type {Refusal} */ { faults }) => {
      place.classList.remove("stale");
      place.replaceChildren(
        make("p", { className: "hint" }, say("cannot", pick(wordsOf(faults[0])))),
      );
    };
    channel.ask(() => ({ job, body, done, refused }), SETTLING[job]);
  }
}
