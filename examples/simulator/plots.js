// Which curves the three plots have.

import { byId } from "../web/dom.js";
import { Plot } from "../web/plot.js";

/** @import { Curve } from "../web/plot.js" */
/** @import { Run } from "./model.js" */

/**
 * A check is a curve that confirms the others. It is drawn for the chosen model alone.
 * @typedef {Omit<Curve, "values"> & {array: Exclude<keyof Run, "name">, isCheck?: boolean}} CurveKind
 * @type {{id: string, title: string, curves: CurveKind[]}[]}
 */
const kinds = [
  { id: "stretches", title: "Stretches (m)", curves: [
    { array: "x1", label: "x1", colour: 0 },
    { array: "x2", label: "x2", colour: 1 },
  ] },
  { id: "rotation", title: "Rotation (rad)", curves: [
    { array: "phi", label: "φ", colour: 4 },
    { array: "predicted", label: "φ by momentum", colour: "ink", line: "dotted", isCheck: true },
  ] },
  { id: "energy", title: "Energy (J)", curves: [
    { array: "kinetic", label: "kinetic", colour: 2 },
    { array: "potential", label: "potential", colour: 3 },
    { array: "total", label: "total", colour: "ink", isCheck: true },
  ] },
];

export class Plots {
  #plots;

  /** @param {(time: number) => void} onPick */
  constructor(onPick) {
    this.#plots = kinds.map(({ id }) => new Plot(byId(id), onPick));
  }

  /** @param {Run[]} runs the chosen model's, and perhaps the other's */
  show(runs) {
    kinds.forEach(({ title, curves }, i) => {
      const curvesOf = (/** @type {Run} */ run) => curves
        .filter(({ isCheck }) => run === runs[0] || !isCheck)
        .map(({ array, label, colour, line }) => ({
          label: runs.length > 1 ? `${label}, ${run.name}` : label,
          values: run[array],
          colour,
          line: run === runs[0] ? line : /** @type {const} */ ("dashed"),
        }));
      this.#plots[i].show(title, runs[0].time, runs.flatMap(curvesOf));
    });
    const isTooFast = runs.some(({ time, hertz }) => time[1] * hertz[2] > 0.2);
    byId("remark").textContent = isTooFast ? "The fast mode is too fast to draw over so long a time; shorten it." : "";
    byId("plots").classList.toggle("compared", runs.length > 1);
  }

  /** @param {number} time */
  mark(time) {
    for (const plot of this.#plots) plot.mark(time);
  }
}
