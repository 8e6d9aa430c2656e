// The equations beside the film, each with a button that copies its LaTeX.

/** @import { Card, Equation } from "./answers.js" */
import { button, make } from "./dom.js";
import { pick, say } from "./words.js";

const SMALLEST = 0.72; // of the usual size; what is still too wide scrolls, and says so
const TOLD = 1500; // ms

/** @param {HTMLElement} place @param {Card[]} cards */
export function showCards(place, cards) {
  place.replaceChildren(...cards.map(card));
  fitEquations(place);
}

/** @param {HTMLElement} place */
export function fitEquations(place) {
  for (const maths of place.querySelectorAll(".maths")) {
    if (!(maths instanceof HTMLElement) || !maths.clientWidth) continue;
    const room = () => maths.clientWidth / maths.scrollWidth;
    maths.style.fontSize = "";
    maths.className = "maths";
    delete maths.dataset.hint;
    if (room() < SMALLEST) maths.classList.add("whole-line");
    if (room() < 1) maths.style.fontSize = `${Math.max(0.97 * room(), SMALLEST)}em`;
    if (room() < 1) maths.dataset.hint = say("more");
  }
}

/** @param {Card} card */
function card({ title, remark, symbolic, numeric }) {
  const numbers = [make("h3", {}, say("withNumbers")), ...numeric.map(equation)];
  return make(
    "article",
    {},
    make("h2", {}, pick(title)),
    make("p", { className: "hint" }, pick(remark)),
    ...symbolic.map(equation),
    ...(numeric.length ? [make("div", { className: "numeric" }, ...numbers)] : []),
  );
}

/** @param {Equation} equation */
function equation({ rows, latex }) {
  // The server's printer wrote this MathML, and escaped every name in it.
  const cells = rows.flat().map((innerHTML) => make("span", { innerHTML }));
  const copy = button("LaTeX", async () => {
    try {
      await navigator.clipboard.writeText(latex);
    } catch {
      prompt(say("copy"), latex); // the browser forbids the clipboard
      return;
    }
    copy.textContent = say("copied");
    setTimeout(() => copy.replaceChildren("LaTeX"), TOLD);
  });
  copy.title = copy.ariaLabel = say("copy");
  const maths = make("div", { className: "maths" }, make("div", {}, ...cells));
  return make("div", { className: "equation" }, maths, copy);
}
