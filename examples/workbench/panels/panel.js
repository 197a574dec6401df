// What the panels of results have in common. Each shows one answer, or the reason why there is none.

import { byId, element } from "../../web/dom.js";

/** @import { Picture, Refusal } from "../engine/answers" */

/**
 * One of the library's clauses as a sentence. A first word that may be a name keeps its case.
 * @param {string} clause
 */
export function sentence(clause) {
  const capitalised = clause.replace(/^(the|this|at|no|there|it|its|every|all) /, (word) =>
    word[0].toUpperCase() + word.slice(1));
  return /[.?!]$/.test(capitalised) ? capitalised : `${capitalised}.`;
}

/** @param {string[]} sentences */
export const notes = (sentences) => sentences.map((text) => element("p", { class: "note" }, text));

/**
 * An element with one of the library's animations. The library has escaped all text in it.
 * @param {Picture} picture
 */
export function drawingOf(picture) {
  const box = element("div", { class: "drawing" });
  box.innerHTML = picture.svg;
  return { box, svg: /** @type {SVGSVGElement} */ (box.firstElementChild) };
}

/**
 * The library gives particulars, such as the state and the forces that are left, before the cause or after a colon.
 * @param {string} message
 * @returns {[string, string | undefined]}
 */
function causeAndParticulars(message) {
  const [, state, rest] = message.match(/^(at t = [^,]+, where \S+ = [^,]+(?:, \S+ = [^,]+)*), (.*)$/s) ?? [];
  if (state) return [rest, `this is ${state}`];
  const [, cause = message, particulars] = message.match(/^(.*?): (.*)$/s) ?? [];
  return [cause, particulars];
}

/** @template Answer */
export class Panel {
  #lack;
  #refusal = element("p", { class: "refusal" });

  /**
   * @param {string} id of its section
   * @param {string} lack such as "There are no modes"
   */
  constructor(id, lack) {
    this.#lack = lack;
    this.section = byId(id);
    this.body = element("div");
    this.section.append(this.#refusal, this.body);
  }

  /** Whether it waits for the answer about a newer text. @param {boolean} isBusy */
  set isBusy(isBusy) {
    this.section.setAttribute("aria-busy", String(isBusy));
  }

  /** @param {(Answer & object) | Refusal | undefined} answer nothing empties it */
  show(answer) {
    this.#refusal.replaceChildren();
    this.body.hidden = answer === undefined || "error" in answer;
    if (answer !== undefined && !("error" in answer)) {
      this.fill(answer);
      return;
    }
    this.empty();
    if (!answer) return;
    const [cause, particulars] = causeAndParticulars(answer.error);
    this.#refusal.append(sentence(`${this.#lack}: ${cause}`));
    if (!particulars) return;
    const rounded = particulars.replace(/\d+\.\d{8,}/g, (digits) => String(Number(Number(digits).toPrecision(7))));
    this.#refusal.append(" ", element("span", { class: "note" }, sentence(rounded)));
  }

  /** @abstract @param {Answer} answer */
  fill(answer) {
    this.body.textContent = String(answer);
  }

  empty() {
    this.body.replaceChildren();
  }
}
