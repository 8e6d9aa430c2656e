// The player's elements: the readings, the canvases and the controls.

/** @import { Words } from "./words.js" */
import { numeral } from "./rulers.js";

const ICONS = {
  previous: "M5 5h2v14H5zM19 5v14L8 12z",
  back: "M15.5 5 17 6.5 11.5 12l5.5 5.5L15.5 19l-7-7z",
  play: "M8 4.5v15L20 12z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  forward: "M8.5 5 7 6.5l5.5 5.5L7 17.5 8.5 19l7-7z",
  next: "M17 5h2v14h-2zM5 5v14l11-7z",
  farther: "M5 11h14v2H5z",
  closer: "M5 11h6V5h2v6h6v2h-6v6h-2v-6H5z",
  reset: "M12 3.5 3 11.5h3V20h4.5v-6h3v6H18v-8.5h3z",
};
const SVG = "http://www.w3.org/2000/svg";

/** @typedef {Exclude<keyof typeof ICONS, "pause">} Action */

export class Panel {
  #lampsShown = "";

  /** @param {HTMLElement} place @param {(action: Action) => void} act */
  constructor(place, act) {
    this.root = child(null, "div", "csp");
    this.root.tabIndex = -1; // a click gives it the keys
    const readings = child(this.root, "div", "csp-readings");
    this.clock = child(readings, "span", "csp-clock");
    this.counter = child(readings, "span", "csp-counter");
    this.lamps = child(this.root, "div", "csp-lamps");
    this.frame = child(this.root, "div", "csp-scene");
    this.scene = child(this.frame, "canvas", "");
    this.scene.setAttribute("role", "img");
    const controls = child(this.root, "div", "csp-controls");
    this.slider = Object.assign(child(controls, "input", "csp-slider"), { type: "range" });
    Object.assign(this.slider, { min: 0, max: 1, step: "any", value: 0 });
    /** @param {Action} action */
    const button = (action) => iconButton(controls, action, () => act(action));
    this.buttons = {
      previous: button("previous"),
      back: button("back"),
      play: button("play"),
      forward: button("forward"),
      next: button("next"),
      farther: button("farther"),
      closer: button("closer"),
      reset: button("reset"),
    };
    this.speeds = child(controls, "select", "csp-speed");
    this.buttons.next.after(this.speeds);
    this.trace = child(this.root, "div", "csp-trace");
    this.curves = child(this.trace, "canvas", "");
    this.curves.setAttribute("role", "img");
    this.cursor = child(this.trace, "div", "csp-cursor");
    place.replaceChildren(this.root);
  }

  /** @param {Words} words @param {boolean} playing */
  label(words, playing) {
    for (const [action, button] of Object.entries(this.buttons)) {
      name(button, words[/** @type {Action} */ (action)]);
    }
    const action = playing ? "pause" : "play";
    name(this.buttons.play, words[action]);
    this.buttons.play.querySelector("path")?.setAttribute("d", ICONS[action]);
    name(this.speeds, words.speed);
    this.slider.setAttribute("aria-label", words.time);
    this.scene.setAttribute("aria-label", words.scene);
    this.curves.setAttribute("aria-label", words.energy);
  }

  /** @param {{counts: string[], lamps: {text: string, colour: string}[]}} readings */
  report({ counts, lamps }) {
    this.counter.textContent = counts.join("\u2003");
    const shown = JSON.stringify(lamps);
    if (shown === this.#lampsShown) return;
    this.#lampsShown = shown;
    this.lamps.replaceChildren();
    for (const { text, colour } of lamps) {
      const lamp = Object.assign(child(this.lamps, "span", ""), { textContent: text });
      lamp.style.setProperty("--csp-lamp", colour);
    }
  }

  /** @param {number[]} speeds @param {number} chosen */
  offer(speeds, chosen) {
    this.speeds.replaceChildren(...speeds.map((one) => new Option(`${numeral(one)}×`, `${one}`)));
    this.speeds.value = `${chosen}`;
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement | null} parent @param {Tag} tag @param {string} className
 */
function child(parent, tag, className) {
  const element = Object.assign(document.createElement(tag), { className });
  parent?.append(element);
  return element;
}

/** @param {HTMLElement} parent @param {Action} action @param {() => void} press */
function iconButton(parent, action, press) {
  const button = Object.assign(child(parent, "button", `csp-${action}`), { type: "button" });
  const icon = button.appendChild(document.createElementNS(SVG, "svg"));
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", ICONS[action]);
  button.addEventListener("click", press);
  // A click gives the focus to the player, so that the space bar then plays and does not repeat it.
  button.addEventListener("mousedown", (event) => {
    event.preventDefault();
    /** @type {HTMLElement | null} */ (button.closest(".csp"))?.focus({ preventScroll: true });
  });
  return button;
}

/** @param {HTMLElement} element @param {string} text */
function name(element, text) {
  element.title = text;
  element.setAttribute("aria-label", text);
}
