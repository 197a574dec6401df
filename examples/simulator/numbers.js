// The frequencies, the rest position, the extremes and the equations.

import { byId, element, fillTable } from "../web/dom.js";
import { formatNumber } from "../web/number_text.js";

/** @import { Run } from "./model.js" */

const coordinates = [["x1", "m"], ["x2", "m"], ["φ", "rad"]];

/** @param {number | undefined} value */
function resultText(value) {
  if (value === undefined) return "none";
  return value === 0 || (Math.abs(value) > 1e-3 && Math.abs(value) < 1e5) ? value.toFixed(6) : value.toExponential(4);
}

/**
 * A line for each row of M q″ + K q = f. It breaks between its terms, and never within one.
 * @param {Run} run
 */
function equationsOf({ mass, stiffness, force }) {
  const term = (/** @type {number} */ factor, /** @type {string} */ symbol) =>
    (factor === 0 ? [] : [factor === 1 ? symbol : `${formatNumber(factor)} ${symbol}`]);
  return coordinates.map(([name], i) => {
    const inertia = coordinates.flatMap(([other], j) => term(mass[3 * j + i], `${other}″`));
    const left = [...inertia, ...term(stiffness[i], name)];
    const parts = [...left.map((text, j) => (j > 0 ? `+ ${text}` : text)), `= ${formatNumber(force[i])}`];
    return element("p", {}, ...parts.flatMap((part) => [element("span", {}, part), " "]));
  });
}

/** @param {Run[]} runs a column for each */
export function showNumbers(runs) {
  /** @param {string} label @param {(run: Run) => number} pick */
  const row = (label, pick) => [label, ...runs.map((run) => resultText(pick(run)))];
  fillTable(byId("results"), ["", ...runs.map(({ name }) => name)], [
    row("slow frequency (Hz)", (run) => run.hertz[1]),
    row("fast frequency (Hz)", (run) => run.hertz[2]),
    row("static x1 (m)", (run) => run.rest[0]),
    row("static x2 (m)", (run) => run.rest[1]),
    ...coordinates.flatMap(([name, unit], i) => [
      row(`least ${name} (${unit})`, (run) => run.minimum[i]),
      row(`greatest ${name} (${unit})`, (run) => run.maximum[i]),
    ]),
  ]);
  byId("equations").replaceChildren(...runs.flatMap((run) => [element("h3", {}, run.name), ...equationsOf(run)]));
}
