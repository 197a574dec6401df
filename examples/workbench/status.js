// The lines between the text and the sliders: what is wrong with the text, and how far the work has come.

import { byId, element } from "../web/dom.js";
import { sentence } from "./panels/panel.js";

/** @import { Question } from "./engine/answers" */
/** @import { Remark } from "./text/editor.js" */

const mostRemarks = 3;
/** Work that ends sooner, in ms, is not announced. */
const quietTime = 500;

/** @type {Record<Question, string>} */
const activities = {
  model: "Reading", motion: "Simulating", picture: "Drawing", equations: "Deriving the equations",
  conserved: "Seeking symmetries", verdict: "Judging stability", modes: "Finding the modes",
  response: "Following the response",
};

/** One of the reader's warnings, with its place. @param {string} warning @returns {Remark} */
export function remarkOf(warning) {
  const [, line = 0, column = 0, message = warning] = warning.match(/^text:(\d+):(\d+): (.*)/s) ?? [];
  return { severity: "warning", message, line: Number(line), column: Number(column), length: 1 };
}

/** @param {Remark[]} remarks @param {(remark: Remark) => void} onPick called when the user asks for its place */
export function listRemarks(remarks, onPick) {
  byId("remarks").replaceChildren(...remarks.slice(0, mostRemarks).map((remark) => {
    const { severity, line, column, message } = remark;
    if (!line) return element("p", { class: severity }, sentence(message));
    const place = element("button", { type: "button" }, `Line ${line}, column ${column}`);
    place.addEventListener("click", () => onPick(remark));
    return element("p", { class: severity }, place, `: ${message}`);
  }));
}

export class Progress {
  #row = byId("progress");
  #bar = byId("share", HTMLProgressElement);
  #timer = 0;

  /** @param {Question | undefined} question nothing hides it @param {number} [share] of a run */
  show(question, share) {
    // Each text begins with "model", so a slider that is dragged through many quick runs shows nothing.
    if (!question || question === "model") {
      clearTimeout(this.#timer);
      this.#row.hidden = true;
      if (!question) return;
      this.#timer = window.setTimeout(() => { this.#row.hidden = false; }, quietTime);
    }
    byId("activity").textContent = `${activities[question]} …`;
    if (share === undefined) this.#bar.removeAttribute("value");
    else this.#bar.value = share;
  }
}
