// What the user can set. The keys, in this order, are those of a link.

/**
 * @typedef {"M" | "m" | "a" | "k1" | "k2" | "g" | "x1" | "x2" | "phi" | "duration"} NumberKey
 * @typedef {"velocity_fixed" | "gravity_fixed" | "other"} SwitchKey
 * @typedef {Record<NumberKey, number>} Numbers
 * @typedef {Numbers & Record<SwitchKey, boolean>} Settings
 *
 * @typedef {object} Quantity
 * @property {NumberKey} key
 * @property {string} label
 * @property {string} unit
 * @property {[number, number]} range the slider's
 * @property {number} step the slider's
 * @property {(value: number) => string} [rule] what the value fails to be, or ""
 */

const longestRun = 200;

/** @param {number} value */
const positive = (value) => (value > 0 ? "" : "above 0");
/** @param {number} value */
const notNegative = (value) => (value >= 0 ? "" : "0 or more");
/** @param {number} value */
const withinLongestRun = (value) => (value > 0 && value <= longestRun ? "" : `above 0 and at most ${longestRun} s`);

/** @type {Quantity[]} */
export const quantities = [
  { key: "M", label: "M", unit: "kg", range: [0.5, 20], step: 0.1, rule: positive },
  { key: "m", label: "m", unit: "kg", range: [0.1, 10], step: 0.1, rule: positive },
  { key: "a", label: "a", unit: "m", range: [0.1, 3], step: 0.05, rule: positive },
  { key: "k1", label: "k1", unit: "N/m", range: [1, 100], step: 1, rule: notNegative },
  { key: "k2", label: "k2", unit: "N/m", range: [1, 100], step: 1, rule: notNegative },
  { key: "g", label: "g", unit: "m/s²", range: [0, 25], step: 0.01, rule: notNegative },
  { key: "x1", label: "x1(0)", unit: "m", range: [-10, 10], step: 0.1 },
  { key: "x2", label: "x2(0)", unit: "m", range: [-5, 5], step: 0.1 },
  { key: "phi", label: "φ(0)", unit: "rad", range: [-3.2, 3.2], step: 0.05 },
  { key: "duration", label: "time", unit: "s", range: [1, 60], step: 1, rule: withinLongestRun },
];

/** @type {{key: SwitchKey, label: string}[]} */
export const switches = [
  { key: "velocity_fixed", label: "the way that 2m moves" },
  { key: "gravity_fixed", label: "the direction of gravity" },
  { key: "other", label: "the other model" },
];

/** @param {Settings} settings */
export function modelName({ velocity_fixed, gravity_fixed }) {
  return ["paper", "velocity fixed", "gravity fixed", "corrected"][Number(velocity_fixed) + 2 * Number(gravity_fixed)];
}

/**
 * The paper's model beside the corrected one, and the corrected model beside any other.
 * @param {Settings} settings
 * @returns {Settings}
 */
export function otherModel(settings) {
  const isWrong = !(settings.velocity_fixed && settings.gravity_fixed);
  return { ...settings, velocity_fixed: isWrong, gravity_fixed: isWrong };
}
