// The forced response: each coordinate's amplitude against the forcing's frequency, and its special points.

import { element, fillTable } from "../../web/dom.js";
import { formatNumber } from "../../web/number_text.js";
import { Panel, notes, sentence } from "./panel.js";

/** @import { Response } from "../engine/answers" */

/** One of the library's plots, in which it has escaped all text. @param {string} markup */
function chartOf(markup) {
  const box = element("div", { class: "drawing" });
  box.innerHTML = markup;
  return box;
}

/** @extends {Panel<{curve: Response | null}>} */
export class ResponsePanel extends Panel {
  constructor() {
    super("response", "There is no response curve");
  }

  /** @param {{curve: Response | null}} answer */
  fill({ curve }) {
    if (!curve) {
      this.body.replaceChildren(...notes([
        "This needs a forcing whose angular frequency is a parameter, as omega is in cos(omega*t).",
        "A frequency in Hz serves too, as f does in cos(2*pi*f*t).",
      ]));
      return;
    }
    const { parameter, unit, summary, names, charts, points, stopped } = curve;
    const table = element("table", { class: "numbers" });
    const headings = names.slice(0, charts.length).map((name) => `${name} amplitude`);
    fillTable(table, ["point", `${parameter} (${unit})`, ...headings],
      points.map(({ kind, value, amplitudes }) =>
        [kind, ...[value, ...amplitudes.slice(0, charts.length)].map((number) => formatNumber(number))]));
    this.body.replaceChildren(
      element("p", {}, sentence(summary)),
      element("p", { class: "refusal" }, stopped && sentence(`The curve ends early: ${stopped}`)),
      element("div", { class: "charts" }, ...charts.map(chartOf),
        ...(points.length > 0 ? [element("div", { class: "scroll" }, table)] : [])),
      ...notes([[
        "Each motion has the period of the forcing. An amplitude is half the range of a coordinate, in m or rad.",
        ...(names.length > 1 ? [`The peaks are those of ${names[0]}.`] : []),
        ...(names.length > charts.length ? [`Only ${charts.length} of ${names.length} coordinates are shown.`] : []),
      ].join(" ")]));
  }
}
