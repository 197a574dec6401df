// Calls the library; see interface.cpp. There is no mechanics on this side.

import { modelName, otherModel, quantities } from "./quantities.js";

/** @import { Library } from "wasm:library" */
/** @import { Numbers, Settings } from "./quantities.js" */

const arrayNames = /** @type {const} */ (["hertz", "mass", "stiffness", "force", "minimum", "maximum", "rest", "time",
  "x1", "x2", "phi", "predicted", "kinetic", "potential", "total", "table"]);

/** One model's results. @typedef {Record<typeof arrayNames[number], Float64Array> & {name: string}} Run */

export class Model {
  #library;

  /** @param {Library} library */
  constructor(library) {
    this.#library = library;
  }

  /**
   * The chosen model's run, and then the other's at the same times if it is asked for; nothing if the values are too
   * far apart to compute with.
   * @param {Settings} settings
   * @returns {Run[] | undefined}
   */
  runs(settings) {
    const chosen = this.#run(settings, 0, true);
    if (!chosen || !settings.other) return chosen && [chosen];
    const other = this.#run(otherModel(settings), chosen.time[1], false);
    return other && [chosen, other];
  }

  /**
   * For settings that give no runs: the quantity to blame, and whether it is too large or too small. That is the one
   * furthest from its usual value, by ratio, whose usual value gives a run.
   * @param {Settings} settings
   * @param {Settings} usual
   */
  culprit(settings, usual) {
    const suspects = quantities.map((quantity) => {
      const [value, base] = [Math.abs(settings[quantity.key]), usual[quantity.key]];
      const logRatio = base === 0 || value === 0 ? Math.log1p(value) : Math.log(value / base);
      return { ...quantity, isLarge: logRatio > 0, distance: Math.abs(logRatio) };
    }).sort((first, second) => second.distance - first.distance);
    return suspects.find(({ key }) => this.runs({ ...settings, [key]: usual[key] })) ?? suspects[0];
  }

  /**
   * One of the paper's cases, which start at rest with no stretch and last 20 s.
   * @param {number} number
   * @returns {Numbers}
   */
  paperCase(number) {
    this.#library.ccall("pulley_case", null, [], [number]);
    const [M, m, a, k1, k2, g] = this.#array("case");
    return { M, m, a, k1, k2, g, x1: 0, x2: 0, phi: 0, duration: 20 };
  }

  /**
   * The chosen model of the last call of `runs`, as SVG; empty if it cannot be drawn.
   * @param {number} time
   */
  picture(time) {
    return this.#library.ccall("pulley_picture", "string", [], [time]);
  }

  /** Whether that picture's wheel has the scale of the travels. */
  get isToScale() {
    return this.#library.ccall("pulley_is_to_scale", "number", [], []) !== 0;
  }

  /**
   * @param {Settings} settings
   * @param {number} step of the plots, or 0 to have it chosen
   * @param {boolean} isDrawn
   */
  #run(settings, step, isDrawn) {
    const values = [...quantities.map(({ key }) => settings[key]), settings.velocity_fixed, settings.gravity_fixed];
    if (!this.#library.ccall("pulley_run", "number", [], [...values, step, isDrawn].map(Number))) return undefined;
    const arrays = Object.fromEntries(arrayNames.map((name) => [name, this.#array(name)]));
    if (!Object.values(arrays).every((array) => array.every(Number.isFinite))) return undefined;
    return /** @type {Run} */ ({ ...arrays, name: modelName(settings) });
  }

  /** @param {string} name */
  #array(name) {
    const call = (/** @type {string} */ exported) => this.#library.ccall(exported, "number", ["string"], [name]);
    const first = call("pulley_array") / Float64Array.BYTES_PER_ELEMENT;
    const size = call("pulley_array_size");
    return this.#library.HEAPF64.slice(first, first + size);
  }
}
