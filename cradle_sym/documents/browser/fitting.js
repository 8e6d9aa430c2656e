// Fits equations and tables to the page: by breaking them, by smaller type, and last by scrolling.

import { words } from "./labels.js";

const SMALLEST = 0.72; // of the type's own size
const SLIGHTLY = 0.88; // so much smaller is better than a break

export async function keepFitted() {
  for (const table of document.querySelectorAll("table")) addHeadings(table);
  let width = document.body.clientWidth; // which also starts the loading of the font
  await document.fonts.ready;
  fit();
  new ResizeObserver(() => {
    if (width === document.body.clientWidth) return;
    width = document.body.clientWidth;
    requestAnimationFrame(fit);
  }).observe(document.body);
  matchMedia("print").addEventListener("change", fit);
}

/** Each pass measures all and then changes all, or the page would be laid out for every one. */
function fit() {
  for (const box of wideBoxes()) {
    box.classList.remove("broken", "fits", "scrolls");
    box.removeAttribute("tabindex");
    box.style.fontSize = "";
  }
  // A formula within a sentence may also be too wide.
  const texts = [...document.querySelectorAll("p, li, figcaption")];
  for (const text of texts.filter((text) => share(text) < 1)) text.classList.add("wide");
  const boxes = wideBoxes();
  for (const box of boxes.filter((box) => share(box) < SLIGHTLY)) box.classList.add("broken");
  for (const [i, room] of boxes.map(share).entries()) {
    if (room < 1) boxes[i].style.fontSize = `${Math.max(0.98 * room, SMALLEST)}em`;
  }
  for (const [i, room] of boxes.map(share).entries()) {
    boxes[i].classList.add(room < 1 ? "scrolls" : "fits");
    if (room < 1) Object.assign(boxes[i], { tabIndex: 0 }).dataset.hint = words.more;
  }
}

function wideBoxes() {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".wide")]);
}

/** @param {Element} box @returns {number} how much of its content's width it shows */
function share(box) {
  return box.scrollWidth > box.clientWidth + 1 ? box.clientWidth / box.scrollWidth : 1;
}

/**
 * They show only while the table is broken.
 * @param {HTMLTableElement} table
 */
function addHeadings(table) {
  const [head, ...rows] = table.rows;
  for (const cell of rows.flatMap((row) => [...row.cells])) {
    if (!cell.textContent) continue;
    const heading = Object.assign(document.createElement("span"), { className: "heading" });
    heading.append(...head.cells[cell.cellIndex].cloneNode(true).childNodes);
    const value = document.createElement("span");
    value.append(...cell.childNodes);
    cell.append(heading, value);
  }
}
