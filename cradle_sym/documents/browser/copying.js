// Maths is copied as LaTeX: by an equation's button, or within any selection.

import { button, words } from "./labels.js";

const ICON = '<svg viewBox="0 0 16 16"><path d="M5.5 5.5h9v9h-9zM10.5 3V1.5h-9v9H3"/></svg>';
const NOTICE = 1500; // ms

export function offerLatex() {
  const notice = document.body.appendChild(document.createElement("div"));
  notice.className = "floating notice";
  notice.setAttribute("role", "status");
  let timer = 0;
  for (const tag of document.querySelectorAll(".equation > .tag")) {
    const copy = button(words.copy, async () => {
      await copyText(latexOf(tag.parentElement));
      notice.textContent = words.copied;
      clearTimeout(timer);
      timer = setTimeout(() => notice.replaceChildren(), NOTICE);
    });
    copy.append(...tag.childNodes);
    copy.insertAdjacentHTML("beforeend", ICON);
    tag.append(copy);
  }
  document.addEventListener("copy", copySelection);
}

/** @param {Element | null} element */
function latexOf(element) {
  return element?.getAttribute("data-latex") ?? "";
}

/** @param {string} text */
async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page that is served without encryption has only the older way.
    /** @param {ClipboardEvent} event */
    const write = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", write, { capture: true });
    const done = document.execCommand("copy");
    document.removeEventListener("copy", write, { capture: true });
    if (!done) throw new Error("The browser refused to copy.");
  }
}

/**
 * A formula that is partly selected is copied whole.
 * @param {ClipboardEvent} event
 */
function copySelection(event) {
  const selection = getSelection();
  if (event.defaultPrevented || !event.clipboardData || !selection?.rangeCount) return;
  const range = selection.getRangeAt(0);
  const around = range.commonAncestorContainer;
  const only = (around instanceof Element ? around : around.parentElement)?.closest("[data-latex]");
  if (only) {
    event.clipboardData.setData("text/plain", latexOf(only));
    event.preventDefault();
    return;
  }
  const copy = document.createElement("div");
  copy.append(range.cloneContents());
  const formulas = copy.querySelectorAll("[data-latex]");
  if (!formulas.length) return;
  for (const formula of formulas) {
    const [latex, displayed] = [latexOf(formula), formula.matches(".equation")];
    const text = document.createElement(displayed ? "pre" : "span");
    // A selection of a whole paragraph ends just inside whatever comes next.
    if (formula.textContent) text.textContent = displayed ? `\\[ ${latex} \\]` : `$${latex}$`;
    formula.replaceWith(text);
  }
  for (const added of copy.querySelectorAll(".heading, .floating, script")) added.remove();
  document.body.append(copy);
  // biome-ignore lint/performance/useDomNodeTextContent: only this has the line breaks and tabs
  event.clipboardData.setData("text/plain", copy.innerText.trim());
  event.clipboardData.setData("text/html", copy.innerHTML);
  copy.remove();
  event.preventDefault();
}
