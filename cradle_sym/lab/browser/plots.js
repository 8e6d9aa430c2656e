// The four linked plots: coordinates, the phase plane, the energy ledger and the impacts.

/** @import { Curves, Ghost, Packed } from "./answers.js" */
/** @import { Named } from "./plot.js" */
import { unpacked } from "./answers.js";
import { make } from "./dom.js";
import { Plot } from "./plot.js";
import { written } from "./scales.js";
import { pick, say } from "./words.js";

// Okabe and Ito's palette, as in the figures, and then darker kin.
const COLOURS = [
  ...["#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9"],
  ...["#222222", "#8c510a", "#5e3c99", "#7f9a00", "#b2182b", "#8a949e"],
];
/** @type {Record<string, number | undefined>} */
const LEDGER = {
  total: 6,
  kinetic: 3,
  potential: 5,
  lost_in_impacts: 1,
  lost_to_damping: 2,
  lost_to_friction: 0,
  work: 4,
};
const NAMED_CONTACTS = 6;

export class Plots {
  #group = make("select", { id: "plotted" });
  #coordinate = make("select", { id: "phased" });
  #titles = { phase: make("b"), energy: make("b"), impacts: make("b") };
  /** @type {Curves | null} */ #curves = null;
  /** @type {Ghost | null} */ #ghost = null;
  #time = 0;
  #plots;

  /** @param {HTMLElement} place @param {(time: number) => void} seek */
  constructor(place, seek) {
    const to = (/** @type {number} */ elapsed) => seek((this.#curves?.start ?? 0) + elapsed);
    this.#plots = {
      lines: new Plot("coordinates", to, this.#group),
      phase: new Plot("phase", to, this.#titles.phase, this.#coordinate),
      energy: new Plot("energy", to, this.#titles.energy),
      impacts: new Plot("impacts", to, this.#titles.impacts),
    };
    place.append(...Object.values(this.#plots).map((plot) => plot.element));
    this.#group.onchange = this.#coordinate.onchange = () => this.haunt(this.#ghost);
  }

  /** @param {Curves} curves @param {boolean} fresh whether to forget what was chosen */
  show(curves, fresh) {
    this.#curves = curves;
    const { groups, lines, leading } = curves;
    const first = groups.findIndex(({ columns }) => columns.includes(leading));
    const titles = groups.map(({ title }, i) => new Option(pick(title), `${i}`));
    const phased = lines.filter((line) => line.rate);
    const names = phased.map(({ name, column }) => new Option(pick(name), `${column}`));
    offer(this.#group, titles, `${first}`, fresh);
    offer(this.#coordinate, names, `${leading}`, fresh);
    this.#group.ariaLabel = say("curves");
    this.#coordinate.ariaLabel = this.#titles.phase.textContent = say("phase");
    this.#showEnergy(curves);
    this.#showImpacts(curves);
    this.haunt(null);
  }

  /** @param {Ghost | null} ghost */
  haunt(ghost) {
    this.#ghost = ghost;
    if (!this.#curves) return;
    this.#showLines(this.#curves);
    this.#showPhase(this.#curves);
    this.follow(this.#time);
  }

  /** @param {number} time */
  follow(time) {
    this.#time = time;
    for (const plot of Object.values(this.#plots)) plot.follow(time - (this.#curves?.start ?? 0));
  }

  /** @param {Curves} curves */
  #showLines(curves) {
    const { title, columns } = curves.groups[Number(this.#group.value)];
    const series = curves.lines.flatMap((line) => {
      const place = columns.indexOf(line.column);
      return place < 0 ? [] : this.#pair(line, COLOURS[place], named);
    });
    const picture = { clock: curves, across: say("time"), mark: this.#ghost?.parting };
    this.#plots.lines.show(picture, series, pick(title));
  }

  /** @param {Curves} curves */
  #showPhase({ lines, groups }) {
    const column = Number(this.#coordinate.value);
    const line = lines.find((one) => one.column === column);
    if (!line) return;
    const place = Math.max(...groups.map(({ columns }) => columns.indexOf(column)));
    const series = this.#pair(line, COLOURS[place], (packed, ...rest) => ({
      ...named({ t: packed.t, y: packed.rate ?? "" }, ...rest),
      x: unpacked(packed.y),
    }));
    const [unit, rate] = line.unit ? [` (${line.unit})`, ` (${line.unit}/s)`] : ["", ""];
    const picture = { clock: null, across: pick(line.name) + unit };
    this.#plots.phase.show(picture, series, say("phase"), `↑ ${say("rate")}${rate}`);
  }

  /** A line, after its ghost.
   * @param {Curves["lines"][number]} line @param {string} colour @param {typeof named} series
   */
  #pair(line, colour, series) {
    const [name, shadow] = [pick(line.name), this.#ghost?.lines[line.column]];
    const own = series(line, name, colour, "line");
    return shadow ? [series(shadow, name, colour, "ghost"), own] : [own];
  }

  /** @param {Curves} curves */
  #showEnergy(curves) {
    const series = curves.energy.map((line) =>
      named(line, pick(line.name), COLOURS[LEDGER[line.key] ?? COLOURS.length - 1], "line"),
    );
    const remark = say("residual", written(curves.residual, 2));
    this.#titles.energy.textContent = say("energy");
    this.#plots.energy.show({ clock: curves, across: say("time") }, series, say("energy"), remark);
  }

  /** @param {Curves} curves */
  #showImpacts(curves) {
    const { impacts } = curves;
    const [t, y, contacts] = [impacts.t, impacts.y, impacts.contacts].map(unpacked);
    const numbers = [...new Set(contacts)].sort((a, b) => a - b);
    const own = numbers.slice(0, NAMED_CONTACTS);
    /** @type {Named[]} */
    const series = numbers.slice(0, NAMED_CONTACTS + 1).map((number, place) => {
      const alone = place < NAMED_CONTACTS;
      /** @param {number} _ @param {number} i */
      const kept = (_, i) => (alone ? contacts[i] === number : !own.includes(contacts[i]));
      const name = alone ? say("contact", number) : say("otherContacts");
      return { t: t.filter(kept), y: y.filter(kept), name, colour: COLOURS[place], look: "stems" };
    });
    const [shown, count] = [t.length, impacts.count].map((n) => n.toLocaleString("en"));
    const counted = say(["noImpacts", "oneImpact"][impacts.count] ?? "impacts", count);
    const remark = t.length < impacts.count ? say("strongest", shown, count) : counted;
    const title = pick(impacts.title);
    this.#titles.impacts.textContent = title;
    this.#plots.impacts.show({ clock: curves, across: say("time") }, series, title, remark);
  }
}

/**
 * @param {Packed} packed @param {string} name @param {string} colour @param {Named["look"]} look
 * @returns {Named}
 */
function named({ t, y }, name, colour, look) {
  return { t: unpacked(t), y: unpacked(y), name, colour, look };
}

/**
 * @param {HTMLSelectElement} list @param {HTMLOptionElement[]} options
 * @param {string} usual @param {boolean} fresh
 */
function offer(list, options, usual, fresh) {
  const kept = !fresh && options.some(({ value }) => value === list.value);
  const chosen = kept ? list.value : usual;
  const same = options.every((option, i) => option.isEqualNode(list.options[i] ?? null));
  if (!same || options.length !== list.length) list.replaceChildren(...options);
  list.value = chosen;
}
