// A figure opens over the whole window, and scrolls there if the window is too small to read it.

import { button, words } from "./labels.js";

const READABLE = 0.5; // of an image's own pixels, at which its letters have their printed size

export function offerEnlargement() {
  for (const image of document.querySelectorAll("img")) {
    const opener = button(words.enlarge, () => enlarge(image));
    opener.className = "enlarge";
    image.replaceWith(opener);
    opener.append(image);
  }
}

/** @param {HTMLImageElement} image */
function enlarge(image) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  const large = Object.assign(new Image(), { src: image.src, alt: image.alt });
  const least = Math.max(READABLE * image.naturalWidth, 1.25 * image.width);
  const filling = (100 * image.naturalWidth) / image.naturalHeight;
  large.style.width = `max(${least}px, min(98vw, ${0.98 * filling}vh))`;
  const close = button(words.close, () => dialog.close());
  dialog.append(large, Object.assign(close, { className: "floating", textContent: words.close }));
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
}
