// The dialog of downloads. All are of the last good run.

/** @import { Attachment } from "./answers.js" */
/** @import { Good } from "./bench.js" */
/** @import { Channel } from "./channel.js" */
import { ROOT } from "./channel.js";
import { button, byId, make } from "./dom.js";
import { knows, language, pick, say, wordsOf } from "./words.js";

const DOCUMENTS = { html: "HTML", pdf: "PDF", docx: "Word", tex: "LaTeX", md: "Markdown" };
const PICTURES = { png: "PNG", svg: "SVG", pdf: "PDF" };

/** @param {Good} good @param {boolean} compared whether it has a ghost @param {Channel} channel */
export function offerDownloads({ entry, run, request }, compared, channel) {
  const state = byId("download-state");
  /** @param {string} what */
  const fetchFile = (what, format = "") => {
    state.replaceChildren(`${say("task.download")}… `, button(say("stop"), stop, "link"));
    channel.ask(() => ({
      job: "download",
      body: { ...request, lang: language(), what, format },
      done: (/** @type {Attachment} */ { file, name }) => {
        make("a", { href: new URL(file, ROOT).href, download: entry.name + name }).click();
        state.textContent = say("saved", entry.name + name);
      },
      refused: ({ faults }) => state.replaceChildren(say("cannot", pick(wordsOf(faults[0])))),
    }));
  };
  const stop = () => {
    channel.drop();
    state.textContent = say("stopped");
  };
  /** @param {Record<string, string>} names @param {() => string} what */
  const formats = (names, what) =>
    Object.entries(names).map(([format, name]) => button(name, () => fetchFile(what(), format)));

  const kinds = [...run.figures, ...(compared ? ["comparison"] : [])];
  const names = kinds.map((x) => new Option(knows(`figure.${x}`) ? say(`figure.${x}`) : x, x));
  const figure = make("select", { ariaLabel: say("figure") }, ...names);
  const file = `${entry.name}.${request.scripted ? "py" : "toml"}`;
  const command = make("code", {}, `cradle-sym run ${quoted(file)}`);
  byId("offers").replaceChildren(
    offer("scenario", [
      button(file, () => fetchFile("scenario")),
      make("p", { className: "hint" }, `${say("reproduce")} `, command),
    ]),
    offer("tables", [
      button(say("trajectory"), () => fetchFile("trajectory")),
      button(say("impactLog"), () => fetchFile("impacts")),
    ]),
    offer("figure", [figure, ...formats(PICTURES, () => figure.value)]),
    ...["report", "derivation"].map((what) =>
      offer(
        what,
        formats(DOCUMENTS, () => what),
      ),
    ),
  );
  if (!channel.busy) state.replaceChildren();
  byId("downloads", HTMLDialogElement).showModal();
}

/** @param {string} word @param {HTMLElement[]} choices */
function offer(word, choices) {
  return make("fieldset", { name: word }, make("legend", {}, say(word)), ...choices);
}

/** For a command that is to be pasted into a shell. @param {string} name */
function quoted(name) {
  if (/^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u.test(name)) return name;
  return /^[\p{L}\p{N}_][\p{L}\p{N}_. ()-]*$/u.test(name) ? `"${name}"` : "FILE";
}
