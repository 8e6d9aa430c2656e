// Joins the parts of the page to the bench.

/** @import { Drag } from "../../figures/animation/browser/gestures.js" */
/** @import { Entry, Fault, Opening, Pose } from "./answers.js" */
/** @import { Good } from "./bench.js" */
import { Player } from "../../figures/animation/browser/player.js";
import { Algebra } from "./algebra.js";
import { Bench } from "./bench.js";
import { Controls } from "./controls.js";
import { all, byId, make } from "./dom.js";
import { offerDownloads } from "./downloads.js";
import { Editor, faultList } from "./editor.js";
import { GhostBar } from "./ghost.js";
import { Memory } from "./memory.js";
import { entriesOf, showGallery, Tabs } from "./navigation.js";
import { Plots } from "./plots.js";
import { Status } from "./status.js";
import { language, pick, say, setLanguage } from "./words.js";

export class Page {
  #status = new Status();
  #algebra = new Algebra(this.#status.channels);
  #editor = new Editor((text) => this.bench.type(text));
  #controls = new Controls(byId("controls"), (field, value) => this.bench.set(field, value));
  #plots = new Plots(byId("plots"), (time) => this.#seek(time));
  /** @type {{faults: Fault[], field: string | null}} */ #refusal = { faults: [], field: null };
  /** @type {Entry | null} that of the run on show */ #shown = null;
  #explanation = "";
  #opening;
  #memory;
  #ghostBar;
  #tabs;

  player = new Player(byId("player"), {
    trace: false,
    fill: true,
    onTime: (time) => this.#plots.follow(time),
    onDrag: (drag) => this.#drag(drag),
  });

  /** @param {Opening} opening */
  constructor(opening) {
    const { channels } = this.#status;
    const entries = entriesOf(opening);
    const entry = (/** @type {string} */ id) => entries.find((one) => one.id === id) ?? entries[0];
    this.#opening = opening;
    this.#memory = new Memory(opening.session);
    this.#tabs = new Tabs(this.#memory, () => this.#algebra.refresh());
    this.#ghostBar = new GhostBar(channels.ghost, this.#memory, {
      changed: () => this.#haunt(),
      seek: (time) => this.#seek(time),
      explain: (reason) => {
        this.#explanation = this.#explanation ? "" : reason;
        this.#showNotices();
      },
    });
    this.bench = new Bench(entry(this.#memory.choices.entry), this.#memory, channels.motion, {
      ran: (good, fresh) => this.#ran(good, fresh),
      posed: (pose) => this.#showFilm(pose, false),
      refused: (faults, field) => {
        this.#refusal = { faults, field };
        this.#showNotices();
      },
      changed: () => this.#showDraft(),
    });
    const gallery = byId("gallery", HTMLSelectElement);
    gallery.onchange = () => this.#open(entry(gallery.value));
    byId("language").onclick = () => this.#speak(language() === "en" ? "zh" : "en");
    byId("download").onclick = () => {
      const { good } = this.bench;
      if (good) offerDownloads(good, this.#ghostBar.ghost !== null, channels.download);
    };
    for (const one of all(".revert")) one.onclick = () => this.bench.revert();
    this.#speak(this.#memory.choices.language ?? navigator.language);
    this.#open(this.bench.entry);
  }

  /** @param {Entry} entry */
  #open(entry) {
    this.#refusal = { faults: [], field: null };
    this.#ghostBar.follow(null);
    this.bench.open(entry);
    showGallery(this.#opening, entry);
    this.#showNotices();
  }

  /** @param {string} code */
  #speak(code) {
    const { good, entry } = this.bench;
    setLanguage(code);
    this.#memory.choose("language", language());
    this.#explanation = "";
    byId("language").textContent = say("otherLanguage");
    showGallery(this.#opening, entry);
    this.player.setLanguage(language());
    this.#ghostBar.label();
    this.#status.show();
    this.#showDraft();
    if (good) this.#showRun(good, false);
    this.#haunt();
  }

  /** @param {Good} good @param {boolean} fresh */
  #ran(good, fresh) {
    const other = good.entry !== this.#shown;
    [this.#shown, this.#refusal, this.#explanation] = [good.entry, { faults: [], field: null }, ""];
    this.#ghostBar.follow(good);
    this.#showFilm(good.run, other);
    this.#showRun(good, other);
    this.#showNotices();
    if (fresh) this.player.seek(-Infinity);
    if (fresh && !other) this.player.play();
    byId("download", HTMLButtonElement).disabled = false;
  }

  /** @param {Good} good @param {boolean} other whether it is of another scenario than before */
  #showRun(good, other) {
    this.#controls.show(good.entry.id, good.run.controls, this.bench.draft.changes);
    this.#plots.show(good.run.curves, other);
    queueMicrotask(() => this.#algebra.show(good)); // last, for it asks for the page's layout
  }

  /** @param {Pick<Pose, "film" | "unseen">} pose @param {boolean} refit */
  #showFilm({ film, unseen }, refit) {
    if (film) this.player.setFilm(film, { refit });
    byId("player").hidden = !film;
    byId("unseen").hidden = !!film;
    byId("unseen").textContent = unseen ? say("unseen", pick(unseen)) : "";
  }

  #haunt() {
    const [{ ghost }, { good }] = [this.#ghostBar, this.bench];
    if (good) this.#showFilm(ghost?.film ? ghost : good.run, false);
    this.#plots.haunt(ghost);
    this.#showNotices();
  }

  #showDraft() {
    const { draft, edited, reverted, good, entry } = this.bench;
    this.#editor.show(draft.text);
    // Until a scenario has run, what is on show belongs to the one before.
    byId("controls").inert = byId("player").inert = good?.entry !== entry;
    for (const one of all(".revert")) {
      one.hidden = !edited && !reverted;
      one.textContent = say(reverted ? "restore" : "revert");
    }
  }

  /** A mistake stands at its field, at its line, and where the film is. */
  #showNotices() {
    const { faults, field } = this.#refusal;
    const goTo = (/** @type {number} */ line) => {
      this.#tabs.open("scenario");
      this.#editor.goTo(line);
    };
    const atField = this.#controls.blame(field, faultList(faults, null));
    this.#editor.mark(faults);
    byId("mistakes").replaceChildren(...faultList(faults, goTo));
    const { good } = this.bench;
    const heading = make("b", {}, say("mistake"), " ", good ? say("lastGood") : "");
    const className = atField ? "fault at-field" : "fault";
    const warnings = [good?.run, this.#ghostBar.ghost].flatMap((one) => one?.warnings ?? []);
    const remarks = [...warnings.map(pick), this.#explanation].filter(Boolean);
    byId("notices").replaceChildren(
      ...(faults.length ? [make("div", { className }, heading, ...faultList(faults, goTo))] : []),
      ...remarks.map((text) => make("p", { className: "warning" }, text)),
    );
  }

  /** @param {Drag} drag */
  #drag(drag) {
    if (drag.phase === "start") this.#ghostBar.follow(null);
    this.bench.drag(drag);
  }

  /** @param {number} time */
  #seek(time) {
    this.player.pause();
    this.player.seek(time);
  }
}
