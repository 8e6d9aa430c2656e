// What a document does beyond being read. It is whole without this.

import { offerLatex } from "./copying.js";
import { offerEnlargement } from "./enlarging.js";
import { keepFitted } from "./fitting.js";
import { button, words } from "./labels.js";

offerLatex();
offerEnlargement();
keepFitted();
offerContents();

/** A way back to the contents, once they have scrolled out of sight. */
function offerContents() {
  const contents = document.querySelector("nav");
  if (!contents) return;
  const back = button(words.contents, () => contents.scrollIntoView());
  Object.assign(back, { className: "floating to-contents", textContent: "≡" });
  back.setAttribute("aria-label", words.contents);
  document.body.append(back);
  new IntersectionObserver((entries) => {
    back.hidden = entries[entries.length - 1].isIntersecting;
  }).observe(contents);
}
