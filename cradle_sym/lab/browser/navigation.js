// Choosing what is seen: the scenario from the gallery, and the panels by their tabs.

/** @import { Entry, Opening } from "./answers.js" */
/** @import { Memory } from "./memory.js" */
import { all, byId, make } from "./dom.js";
import { pick, say } from "./words.js";

/** @param {Opening} opening */
export function entriesOf({ given, gallery }) {
  return [...(given ? [given] : []), ...gallery.flatMap(({ entries }) => entries)];
}

/** @param {Opening} opening @param {Entry} chosen */
export function showGallery({ given, gallery }, chosen) {
  /** @param {string} label @param {Entry[]} entries */
  const group = (label, entries) =>
    make("optgroup", { label }, ...entries.map(({ title, id }) => new Option(pick(title), id)));
  const list = byId("gallery", HTMLSelectElement);
  list.replaceChildren(
    ...(given ? [group(say("yourFile"), [given])] : []),
    ...gallery.map(({ title, entries }) => group(pick(title), entries)),
  );
  list.value = chosen.id;
  byId("about").textContent = byId("about").title = pick(chosen.about);
  document.title = `${pick(chosen.title)} · cradle-sym ${say("lab")}`;
}

/** A laptop shows one panel on each side, and a phone one in all. The style sheet sees to that. */
export class Tabs {
  #memory;
  #onChange;

  /** @param {Memory} memory @param {() => void} onChange */
  constructor(memory, onChange) {
    this.#memory = memory;
    this.#onChange = onChange;
    for (const tab of all("#tabs button")) tab.onclick = () => this.open(tab.dataset.tab ?? "");
    matchMedia("(width < 1000px)").onchange = onChange;
    this.#show();
  }

  /** @param {string} name */
  open(name) {
    const side = all("#tabs button").find((tab) => tab.dataset.tab === name)?.dataset.side;
    if (side) this.#memory.choose(side, name);
    this.#memory.choose("tab", name);
    this.#show();
    this.#onChange();
  }

  #show() {
    const { dataset } = byId("panels");
    for (const key of ["left", "right", "tab"]) {
      dataset[key] = this.#memory.choices[key] ?? dataset[key];
    }
    for (const one of [...all("#tabs button"), ...all(".panel")]) {
      const name = one.dataset.tab ?? one.id;
      one.classList.toggle("in-front", name === dataset.left || name === dataset.right);
      one.classList.toggle("chosen", name === dataset.tab);
    }
  }
}
