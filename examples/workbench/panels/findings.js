// What is conserved, and the verdict on stability.

import { element, fillTable } from "../../web/dom.js";
import { formatNumber } from "../../web/number_text.js";
import { Panel, notes, sentence } from "./panel.js";

/** @import { Conserved, Verdict } from "../engine/answers" */

/** @extends {Panel<Conserved>} */
export class ConservedPanel extends Panel {
  constructor() {
    super("conserved", "The symmetries cannot be found");
  }

  /** @param {Conserved} answer */
  fill({ momenta, energy, notes: ownNotes }) {
    const rows = momenta.map(({ name, value }) => [`momentum of ${name}`, formatNumber(value)]);
    if (energy !== null) rows.push(["energy", formatNumber(energy)]);
    const table = element("table", { class: "numbers" });
    fillTable(table, ["quantity", "value (SI)"], rows);
    const lacks = [
      ...(momenta.length > 0 ? [] : ["No conserved momentum was found."]),
      ...(energy === null ? ["Time, a force or an impact can change the energy."] : []),
    ];
    this.body.replaceChildren(
      ...(rows.length > 0 ? [element("div", { class: "scroll" }, table)] : []),
      element("p", {}, lacks.join(" ")), ...notes(ownNotes));
  }
}

/** @extends {Panel<Verdict>} */
export class VerdictPanel extends Panel {
  constructor() {
    super("verdict", "There is no verdict");
  }

  /** @param {Verdict} answer */
  fill({ point, pointNotes, verdict, reason, notes: ownNotes }) {
    const subject = point[0].toUpperCase() + point.slice(1);
    this.body.replaceChildren(
      element("p", {}, `${subject} is `, element("strong", {}, verdict), sentence(`: ${reason}`)),
      ...notes([...pointNotes, ...ownNotes]));
  }
}
