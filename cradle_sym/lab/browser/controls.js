// The sliders and fields. They are updated in place, so that none is lost from under a finger.

/** @import { Changes, Control, Group, Range } from "./answers.js" */
import { make } from "./dom.js";
import { knows, language, pick, say } from "./words.js";

/** @typedef {(field: string, value: string | boolean) => void} Setter */
/** @typedef {{element: HTMLElement, update: (control: Control) => void}} Row */

const [DIGITS, HINT] = [7, 10]; // characters that a short field shows whole, on a phone too

export class Controls {
  /** @type {Map<string, Row>} */ #rows = new Map();
  /** @type {Map<string, HTMLElement>} */ #headings = new Map();
  #fault = make("div", { className: "fault" });
  #subject = "";
  #place;
  #set;

  /** @param {HTMLElement} place @param {Setter} set */
  constructor(place, set) {
    this.#place = place;
    this.#set = set;
    // What is half typed outlasts a reload too.
    addEventListener("pagehide", () => {
      place.querySelector("[type=text]:focus")?.dispatchEvent(new Event("change"));
    });
  }

  /**
   * @param {string} subject which scenario they belong to
   * @param {Group[]} groups
   * @param {Changes} pending fields that have moved on since
   */
  show(subject, groups, pending) {
    if (this.#subject !== subject + language()) {
      this.#subject = subject + language();
      this.#rows.clear();
      this.#headings.clear();
    }
    const wanted = groups.flatMap((group) => [
      this.#heading(group),
      ...group.controls.map((control) => this.#row(control, control.id in pending)),
    ]);
    for (const child of [...this.#place.children]) {
      if (!wanted.some((one) => one === child)) child.remove();
    }
    wanted.forEach((element, i) => {
      const there = this.#place.children[i];
      if (there !== element) this.#place.insertBefore(element, there ?? null);
    });
  }

  /** @param {string | null} field @param {Node[]} messages @returns {boolean} whether it has it */
  blame(field, messages) {
    const row = this.#rows.get(field ?? "")?.element;
    this.#fault.remove();
    this.#fault.replaceChildren(...messages);
    if (!row?.isConnected || !messages.length) return false;
    row.append(this.#fault);
    if (row.contains(document.activeElement)) this.#fault.scrollIntoView({ block: "nearest" });
    return true;
  }

  /** That of an optional table switches it. @param {Group} group */
  #heading({ table, title, on }) {
    const key = `table.${table}`;
    const heading = this.#headings.get(table) ?? make("h2", {}, knows(key) ? say(key) : table);
    this.#headings.set(table, heading);
    if (title && !heading.querySelector("input")) {
      const box = make("input", { type: "checkbox", name: table });
      box.onchange = () => this.#set(`${table}.`, box.checked);
      heading.replaceChildren(make("label", {}, box, pick(title)));
    }
    Object.assign(heading.querySelector("input") ?? {}, { checked: on });
    return heading;
  }

  /** @param {Control} control @param {boolean} pending */
  #row(control, pending) {
    const known = this.#rows.get(control.id);
    const row = known ?? MAKERS[control.kind](control, (value) => this.#set(control.id, value));
    this.#rows.set(control.id, row);
    if (!known || !pending) row.update(control);
    return row.element;
  }
}

/** @param {Control} control @param {HTMLElement} input @param {Node[]} more */
function labelled({ id, label, note, kind }, input, ...more) {
  input.id = `field-${id}`;
  const name = make("label", { htmlFor: input.id }, pick(label));
  name.title = language() === "en" && note ? `${id}: ${note}` : id;
  return make("div", { className: `control ${kind}` }, name, input, ...more);
}

/** @type {Record<Control["kind"], (control: Control, set: (x: string | boolean) => void) => Row>} */
const MAKERS = {
  flag(control, set) {
    const box = make("input", { type: "checkbox", onchange: () => set(box.checked) });
    const update = (/** @type {Control} */ { value }) => {
      box.checked = value === true;
    };
    return { element: labelled(control, box), update };
  },

  word(control, set) {
    const options = (control.options ?? []).map(([word, name]) => new Option(pick(name), word));
    const list = make("select", { onchange: () => set(list.value) }, ...options);
    const update = (/** @type {Control} */ { value }) => {
      list.value = `${value}`;
    };
    return { element: labelled(control, list), update };
  },

  number(control, set) {
    const field = make("input", { type: "text", spellcheck: false, autocapitalize: "off" });
    const unit = make("span", { className: "unit" });
    const slider = make("input", { type: "range", name: control.id });
    slider.ariaLabel = pick(control.label);
    const element = labelled(control, field, unit, slider);
    let typing = false;
    let slid = "";
    field.oninput = () => {
      typing = true;
    };
    field.onchange = field.onblur = () => {
      if (typing) set(field.value);
      typing = false;
    };
    slider.oninput = () => {
      field.value = slid = slider.value;
      set(slider.value);
    };
    const update = (/** @type {Control} */ next) => {
      if (!typing) field.value = `${next.value}`;
      field.placeholder = next.example ? say("example", next.example) : "";
      const long = next.value ? `${next.value}`.length > DIGITS : field.placeholder.length > HINT;
      element.classList.toggle("long", long);
      slider.hidden = !next.range;
      // Its scale stays while it is in use, or the thumb would slip away.
      const inUse = slid !== "" && Number(slid) === Number(next.value);
      if (next.range && !(inUse && unit.textContent === next.unit)) fit(slider, next.range);
      slider.value = `${next.value}`;
      if (unit.textContent !== next.unit) unit.textContent = next.unit ?? "";
    };
    return { element, update };
  },
};

/** @param {HTMLInputElement} slider @param {Range} range */
function fit(slider, { min, max, step }) {
  const same = `${[slider.min, slider.max, slider.step]}` === `${[min, max, step]}`;
  if (!same) Object.assign(slider, { min, max, step });
}
