// Plays a film, in the lab, in a notebook or in a page of its own.

/** @import { Film } from "./film.js" */
/** @import { Drag } from "./gestures.js" */
/** @import { Action } from "./panel.js" */
import { Camera } from "./camera.js";
import { Gestures } from "./gestures.js";
import { listenForKeys } from "./keys.js";
import { Panel } from "./panel.js";
import { Stage } from "./stage.js";
import { Trace } from "./trace.js";
import { clamp } from "./vectors.js";
import { wordsIn } from "./words.js";

/**
 * @typedef {object} Options
 * @property {Film} [film]
 * @property {string} [lang] "en" or "zh"
 * @property {boolean} [autoplay] by default, unless the viewer has asked for less motion
 * @property {boolean} [trace] whether the energy is plotted; by default it is
 * @property {"page" | "near"} [keys] "near" takes keys only when pointed at or focused
 * @property {boolean} [fill] whether it takes its element's height
 * @property {(time: number) => void} [onTime]
 * @property {(drag: Drag) => void} [onDrag] with it, balls, points and solids can be dragged
 */

const SPEEDS = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 4]; // times the film's own
const ZOOM = 1.3;
const LONGEST_PAUSE = 1; // s between two pictures; a longer one means that the page was hidden

export class Player {
  /** @type {Stage | null} */ #stage = null;
  /** @type {Trace | null} */ #trace = null;
  /** @type {number | null} the wall clock at the last picture */ #last = null;
  #time = -Infinity;
  #told = Number.NaN;
  #playing = false;
  #speed = 0;
  #visible = true;
  #request = 0;
  #words = wordsIn("en");
  #life = new AbortController();
  #options;
  #panel;
  #gestures;

  /** @param {HTMLElement} place @param {Options} options */
  constructor(place, options = {}) {
    this.#options = options;
    this.#panel = new Panel(place, (action) => this.#act(action));
    const { root, scene, trace } = this.#panel;
    const { signal } = this.#life;
    root.classList.toggle("csp-fill", options.fill ?? false);
    trace.hidden = options.trace === false;
    const host = {
      stage: () => this.#stage,
      redraw: () => this.#redraw(),
      resetView: () => this.resetView(),
      onDrag: options.onDrag && ((/** @type {Drag} */ drag) => this.#dragged(drag)),
    };
    this.#gestures = new Gestures(scene, host, signal);
    listenForKeys(root, options.keys !== "near", (key) => this.#press(key), signal);
    this.#listenToControls();
    this.#watchTheScreen();
    this.setLanguage(options.lang ?? "en");
    if (options.film) this.setFilm(options.film);
    if (options.autoplay ?? !matchMedia("(prefers-reduced-motion)").matches) this.play();
  }

  /** In the run's seconds. */
  get time() {
    return this.#stage ? this.#time : 0;
  }

  get playing() {
    return this.#playing;
  }

  /** As a multiple of real time. */
  get speed() {
    return this.#speed || 1;
  }

  /**
   * The time and the view stay, unless `refit` resets the view.
   * @param {Film} film
   */
  setFilm(film, { refit = false } = {}) {
    const { scene, curves, cursor, trace, buttons } = this.#panel;
    const before = this.#stage?.film;
    this.#stage = new Stage(scene, film, refit ? null : this.#stage);
    this.#trace = trace.hidden ? null : new Trace(curves, cursor, film);
    buttons.previous.disabled = buttons.next.disabled = !this.#stage.log.stops.length;
    if (film.speed !== before?.speed) this.setSpeed(this.#speed || film.speed);
    if (!before || refit) this.#shapeFrame(film);
    this.seek(this.#time);
  }

  play() {
    this.#setPlaying(true);
  }

  pause() {
    this.#setPlaying(false);
  }

  /** @param {number} time */
  seek(time) {
    const track = this.#stage?.track;
    if (track && !Number.isNaN(time)) this.#time = clamp(time, track.start, track.end);
    this.#last = null;
    this.#redraw();
  }

  /**
   * Pause, and go on or back by frames.
   * @param {number} frames
   */
  step(frames) {
    if (!this.#stage) return;
    const { track, film } = this.#stage;
    const now = (this.#time - track.start) / film.step;
    const from = frames > 0 ? Math.floor(now + 1e-6) : Math.ceil(now - 1e-6);
    this.pause();
    this.seek(track.start + (from + frames) * film.step);
  }

  /**
   * Pause at the next impact or event, or the previous; with none, at an end.
   * @param {number} direction
   */
  jump(direction) {
    if (!this.#stage) return;
    const { track, log } = this.#stage;
    const { stops } = log;
    const next = stops.find((time) => time > this.#time) ?? track.end;
    const previous = stops.findLast((time) => time < this.#time) ?? track.start;
    this.pause();
    this.seek(direction > 0 ? next : previous);
  }

  /** @param {number} speed as a multiple of real time */
  setSpeed(speed) {
    this.#speed = speed;
    this.#panel.offer(this.#speeds(), speed);
  }

  /** @param {string} lang */
  setLanguage(lang) {
    this.#words = wordsIn(lang);
    this.#panel.root.lang = lang.startsWith("zh") ? "zh-Hans" : "en";
    this.#panel.label(this.#words, this.#playing);
    this.#redraw();
  }

  resetView() {
    if (this.#stage && !this.#stage.pointer) this.#stage.camera = new Camera(this.#stage.film.view);
    this.#redraw();
  }

  /** What can be dragged now, with its place in metres and in the window. */
  handles() {
    const stage = this.#stage;
    if (!stage) return [];
    stage.aim(this.#time);
    const { left, top } = stage.canvas.getBoundingClientRect();
    return stage.handles().map(({ shape, index, name, point }) => {
      const [x, y] = stage.camera.pixel(point);
      const axes = stage.film.view.eye ? 3 : 2;
      return { shape, index, name, point: point.slice(0, axes), client: [left + x, top + y] };
    });
  }

  destroy() {
    this.#life.abort();
    cancelAnimationFrame(this.#request);
    this.#stage = this.#trace = null;
    this.#panel.root.remove();
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    if (playing === this.#playing) return;
    [this.#playing, this.#last] = [playing, null];
    this.#panel.label(this.#words, playing);
    this.#redraw();
  }

  #speeds() {
    const own = this.#stage?.film.speed ?? 1;
    const all = [...SPEEDS.map((factor) => factor * own), 1];
    const others = all.filter((speed) => Math.abs(speed / this.speed - 1) > 1e-9);
    return [...new Set([...others, this.speed])].sort((a, b) => a - b);
  }

  /** @param {Film} film */
  #shapeFrame({ view }) {
    const [wide, tall] = view.half;
    this.#panel.frame.style.setProperty("--csp-aspect", `${Math.max(wide / tall, 0.9)}`);
  }

  /** @param {Drag} drag */
  #dragged(drag) {
    if (drag.phase === "start") {
      this.pause();
      this.seek(drag.time);
    }
    this.#options.onDrag?.(drag);
  }

  /** @param {Action} action */
  #act(action) {
    if (action === "play") this.#setPlaying(!this.#playing);
    else if (action === "back" || action === "forward") this.step(action === "back" ? -1 : 1);
    else if (action === "previous" || action === "next") this.jump(action === "next" ? 1 : -1);
    else if (action === "reset") this.resetView();
    else this.#stage?.camera.magnify(action === "closer" ? ZOOM : 1 / ZOOM);
    this.#redraw();
  }

  /** @param {string} key @returns {boolean} whether it means anything */
  #press(key) {
    /** @type {Record<string, Action | undefined>} */
    const actions = {
      " ": "play",
      ArrowLeft: "back",
      ArrowRight: "forward",
      "Shift+ArrowLeft": "previous",
      "Shift+ArrowRight": "next",
      "+": "closer",
      "=": "closer",
      "-": "farther",
      0: "reset",
    };
    const action = actions[key];
    if (action) this.#act(action);
    else if (key === "Home" || key === "End") {
      this.pause();
      this.seek(key === "Home" ? -Infinity : Infinity);
    } else if (key === "[" || key === "]") {
      const speeds = this.#speeds();
      this.setSpeed(speeds[speeds.indexOf(this.speed) + (key === "[" ? -1 : 1)] ?? this.speed);
    } else return key === "Escape" && this.#gestures.letGo("cancel");
    return true;
  }

  #listenToControls() {
    const { root, slider, speeds, trace } = this.#panel;
    slider.addEventListener("pointerdown", () => this.pause());
    slider.addEventListener("input", () => {
      const { start = 0, end = 0 } = this.#stage?.track ?? {};
      this.pause();
      this.seek(start + slider.valueAsNumber * (end - start));
    });
    // A list that was opened by the mouse would otherwise keep the keys.
    let pointed = false;
    speeds.addEventListener("pointerdown", () => {
      pointed = true;
    });
    speeds.addEventListener("change", () => {
      this.setSpeed(Number(speeds.value));
      if (pointed) root.focus({ preventScroll: true });
      pointed = false;
    });
    /** @param {MouseEvent} event */
    const scrub = (event) => {
      if (!this.#trace || (event.type !== "click" && event.buttons !== 1)) return;
      this.pause();
      this.seek(this.#trace.timeAt(event.clientX));
    };
    trace.addEventListener("click", scrub);
    trace.addEventListener("mousemove", scrub);
  }

  /** Draw again for a new size or pixel ratio, and rest while out of sight. */
  #watchTheScreen() {
    const { signal } = this.#life;
    const sizes = new ResizeObserver(() => this.#show());
    const sight = new IntersectionObserver((entries) => {
      // Whoever follows the time may be in sight when the player is not.
      this.#visible = entries[entries.length - 1].isIntersecting || !!this.#options.onTime;
      this.seek(this.#time);
    });
    sizes.observe(this.#panel.frame);
    sight.observe(this.#panel.root);
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      sight.disconnect();
    });
    const watchRatio = () => {
      const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      query.addEventListener("change", watchRatio, { once: true, signal });
      this.#redraw();
    };
    watchRatio();
    visualViewport?.addEventListener("resize", () => this.#redraw(), { signal });
  }

  #redraw() {
    if (this.#stage) this.#request ||= requestAnimationFrame((clock) => this.#tick(clock));
  }

  /**
   * The wall clock sets the time, so a slow computer skips pictures and keeps the pace.
   * @param {number} clock
   */
  #tick(clock) {
    this.#request = 0;
    if (this.#stage && this.#playing && this.#visible) {
      const { start, end } = this.#stage.track;
      const passed = Math.min((clock - (this.#last ?? clock)) / 1000, LONGEST_PAUSE);
      this.#time = this.#time >= end ? start : Math.min(this.#time + passed * this.speed, end);
      this.#last = clock;
      this.#redraw();
    }
    this.#show();
  }

  #show() {
    const stage = this.#stage;
    if (!stage) return;
    const { clock, slider, buttons } = this.#panel;
    const [{ track, film }, time] = [stage, this.#time];
    stage.draw(time);
    this.#trace?.draw(time, this.#words);
    const decimals = clamp(Math.ceil(1 - Math.log10(film.step) - 1e-6), 3, 15);
    const reading = time.toFixed(decimals).replace(/^-(?=[0.]*$)/, "");
    clock.textContent = `t = ${reading.replace("-", "−")} s`;
    slider.valueAsNumber = (time - track.start) / (track.end - track.start || 1);
    if (!this.#playing) slider.setAttribute("aria-valuetext", clock.textContent);
    this.#panel.report(stage.log.readings(time, this.#words));
    buttons.reset.disabled = !stage.camera.moved;
    if (time === this.#told) return;
    this.#told = time;
    this.#options.onTime?.(time);
  }
}
