// Sends each new text to the engine, and hands the answers to the panels.

import { byId } from "../web/dom.js";
import { download } from "../web/download.js";
import { OutOfDate } from "../web/out_of_date.js";
import { Runner } from "./engine/runner.js";
import { EquationsPanel } from "./panels/equations.js";
import { ConservedPanel, VerdictPanel } from "./panels/findings.js";
import { ModesPanel } from "./panels/modes.js";
import { PicturePanel, PlotsPanel, csvOf, lastTimeOf } from "./panels/motion.js";
import { ResponsePanel } from "./panels/response.js";
import { Progress, listRemarks, remarkOf } from "./status.js";
import { Documents } from "./text/documents.js";
import { Editor } from "./text/editor.js";
import { Sliders } from "./text/sliders.js";

/** @import { Answer, Model, Motion, Question, Refusal } from "./engine/answers" */

const csvButton = byId("download", HTMLButtonElement);
const textBox = byId("text", HTMLDetailsElement);
const mayMove = !matchMedia("(prefers-reduced-motion: reduce)").matches;

/** The motion that is plotted, and its text. @type {{motion: Motion, text: string} | undefined} */
let shown;
/** The text that was plotted before the present edit, of which a run of deletions is one. @type {string | undefined} */
let textBeforeEdit;
let wasDeleting = false;
/** What keeps the editor's text from having results, as a sentence. */
let hindrance = "";

const progress = new Progress();
const runner = new Runner({ onAnswer, onProgress: (question, share) => progress.show(question, share) });
const editor = new Editor(byId("editor"), onEdit);
const sliders = new Sliders(byId("sliders"), editor, markAge);
const outOfDate = new OutOfDate([byId("results")], []);
/** @type {PlotsPanel} */
const plots = new PlotsPanel((time) => picture.player.pauseAt(time));
const picture = new PicturePanel((time) => plots.mark(time));
const modes = new ModesPanel();
/** @type {Record<Exclude<Question, "model">, import("./panels/panel.js").Panel<any>>} */
const panels = {
  motion: plots, picture, modes, conserved: new ConservedPanel(), verdict: new VerdictPanel(),
  equations: new EquationsPanel(() => documents.stem), response: new ResponsePanel(),
};

function run() {
  for (const panel of Object.values(panels)) panel.isBusy = true;
  byId("stopped").hidden = true;
  runner.run(editor.text);
  markAge();
}

/** @param {boolean} deletes */
function onEdit(deletes) {
  if (!(deletes && wasDeleting)) textBeforeEdit = shown?.text;
  wasDeleting = deletes;
  documents.changed();
  run();
}

function onOpen() {
  runner.stop();
  shown = textBeforeEdit = undefined;
  hindrance = "";
  sliders.clear();
  showRemarks([]);
  showHeading({ title: "", description: "" });
  for (const panel of Object.values(panels)) panel.show(undefined);
  picture.player.pauseAt(0);
  run();
}

/** @param {Question} question @param {Answer} answer @param {string} text */
function onAnswer(question, answer, text) {
  const isCurrent = text === editor.text;
  if (question === "model") {
    if (!("error" in answer)) showHeading(/** @type {Model} */ (answer));
    if (isCurrent) onRead(/** @type {Model | Refusal} */ (answer));
  } else {
    // Without a motion the picture would only repeat why.
    panels[question].show(question === "picture" && !shown ? undefined : answer);
    if (isCurrent) panels[question].isBusy = false;
    if (question === "motion") onMotion(/** @type {Motion | Refusal} */ (answer), text);
  }
  markAge();
}

/** @param {Model | Refusal} answer about the editor's text */
function onRead(answer) {
  if ("error" in answer) {
    const { error, ...place } = answer;
    hindrance = place.line ? `Correct line ${place.line}.` : "The text cannot be read.";
    showRemarks([{ severity: "error", message: error, ...place }]);
    sliders.disableLost();
    if (textBeforeEdit !== undefined && textBeforeEdit !== shown?.text) runner.run(textBeforeEdit);
  } else {
    hindrance = "";
    showRemarks(answer.warnings.map(remarkOf));
    sliders.show(answer);
  }
}

/** @param {Motion | Refusal} answer @param {string} text */
function onMotion(answer, text) {
  const isFirst = shown === undefined && textBeforeEdit === undefined;
  shown = "error" in answer ? undefined : { motion: answer, text };
  if (!shown) return;
  picture.setDuration(lastTimeOf(shown.motion));
  if (isFirst && mayMove) picture.player.play();
}

/** @param {Pick<Model, "title" | "description">} model */
function showHeading({ title, description }) {
  byId("title").textContent = title;
  byId("description").textContent = description;
  document.title = title ? `${title} – routh workbench` : "routh workbench";
}

/** @param {import("./text/editor.js").Remark[]} remarks */
function showRemarks(remarks) {
  editor.mark(remarks);
  listRemarks(remarks, (place) => {
    textBox.open = true;
    editor.select(place);
    textBox.scrollIntoView({ block: "nearest" });
  });
}

/** Says whether the results are those of the text and the fields. Only then can they be downloaded. */
function markAge() {
  const { invalid } = sliders;
  const reason = invalid.length > 0 ? `Correct ${invalid.join(", ")}.` : hindrance;
  if (reason && shown) outOfDate.mark(reason);
  else outOfDate.clear();
  csvButton.disabled = invalid.length > 0 || shown?.text !== editor.text;
  byId("motion").classList.toggle("waits", !shown);
}

byId("stop").addEventListener("click", () => {
  runner.stop();
  byId("stopped").hidden = false;
  if (shown?.text !== editor.text) hindrance ||= "The run was stopped.";
  markAge();
});
byId("run").addEventListener("click", run);
csvButton.addEventListener("click", async () => {
  if (shown) download(`${documents.stem}.csv`, await csvOf(shown.motion), "text/csv");
});

for (const action of /** @type {const} */ (["undo", "redo"])) {
  byId(action).addEventListener("click", () => editor[action]());
}
byId("sliders").addEventListener("keydown", (event) => {
  const isOnSlider = event.target instanceof HTMLInputElement && event.target.type === "range";
  if (isOnSlider && event.key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    editor[event.shiftKey ? "redo" : "undo"]();
  }
});

const swing = byId("swing", HTMLInputElement);
modes.isPlaying = swing.checked = mayMove;
swing.addEventListener("change", () => { modes.isPlaying = swing.checked; });

// On a phone the results come first, and the text unfolds on request.
textBox.open = matchMedia("(min-width: 860px)").matches;

const documents = new Documents(editor, () => queueMicrotask(onOpen));
