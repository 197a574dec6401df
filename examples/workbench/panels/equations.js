// The equations of motion, typeset line by line so that they wrap and the page stays responsive.

import katex from "katex";
import { byId, element } from "../../web/dom.js";
import { download } from "../../web/download.js";
import { Panel, notes } from "./panel.js";

/** In characters of LaTeX. Typesetting takes about 1 ms for each 50. */
const longestLine = 4000;
const longestInAll = 20_000;

/**
 * KaTeX breaks no line within \left( and \right), so those become plain brackets unless they hold a fraction. Braces
 * keep a short bracket in one piece.
 * @param {string} formula
 * @returns {string}
 */
function withPlainBrackets(formula) {
  const plainer = formula.replace(/\\left\(((?:(?!\\left|\\right|\\frac).)*)\\right\)/g,
    (_, inside) => (inside.length < 30 ? `\\mathopen{}{(${inside})}` : `(${inside})`));
  return plainer === formula ? formula : withPlainBrackets(plainer);
}

/** @param {string} line of an `aligned` environment */
function typeset(line) {
  // KaTeX has Greek letters only as mathematics, and no sizes for other scripts, which MathML leaves to the browser.
  const greek = "[αβγδεζηθικλμνξπρστυφχψωϑϕϵΓΔΘΛΞΠΣΦΨΩ]";
  const formula = line.replace("&", "").replace(new RegExp(`\\\\text\\{(${greek})\\}`, "g"), "{$1}");
  const isPlain = /^[ -~]*$/.test(formula.replace(new RegExp(`\\{${greek}\\}`, "g"), ""));
  const row = element("div", { class: "equation" });
  katex.render(`\\displaystyle ${withPlainBrackets(formula)}`, row, {
    output: isPlain ? "htmlAndMathml" : "mathml", trust: false, strict: "ignore", throwOnError: false,
  });
  return row;
}

/** @extends {Panel<{latex: string}>} */
export class EquationsPanel extends Panel {
  #latex = "";
  #button = byId("download-latex", HTMLButtonElement);
  #timer = 0;

  /** @param {() => string} stem gives the name of a file */
  constructor(stem) {
    super("equations", "The equations cannot be written");
    this.#button.addEventListener("click", () => download(`${stem()}.tex`, this.#latex));
  }

  /** @param {boolean} isBusy */
  set isBusy(isBusy) {
    super.isBusy = isBusy;
    this.#button.disabled = isBusy || this.#latex === "";
  }

  /** @param {{latex: string}} answer */
  fill({ latex }) {
    if (latex === this.#latex) return; // as after a slider, since they hold the parameters' names
    this.empty();
    this.#latex = latex;
    const lines = latex.trim().split("\n").slice(1, -1).map((line) => line.replace(/ \\\\$/, ""));
    let length = 0;
    const firstLong = lines.findIndex((line) => line.length > longestLine || (length += line.length) > longestInAll);
    const shown = firstLong < 0 ? lines : lines.slice(0, firstLong);
    const rows = element("div", { class: "rows", tabindex: 0 });
    if (firstLong >= 0) {
      this.body.append(...notes([`The equations are too long to typeset: these are ${shown.length} of their ` +
        `${lines.length} lines. “Download LaTeX” gives them all.`]));
    }
    this.body.append(rows);
    this.#addSome(rows, shown);
  }

  empty() {
    clearTimeout(this.#timer);
    this.#latex = "";
    super.empty();
  }

  /** @param {HTMLElement} rows @param {string[]} lines those that are left */
  #addSome(rows, lines) {
    for (let length = 0; lines.length > 0 && length < 1000; lines.shift()) {
      rows.append(typeset(lines[0]));
      length += lines[0].length;
    }
    if (lines.length > 0) this.#timer = window.setTimeout(() => this.#addSome(rows, lines), 20);
  }
}
