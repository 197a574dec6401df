// The settings as a link's fragment: M=5&m=1&…&other=false. A link has every key once, and ends in true or false,
// so no part of a link is itself a link.

import { DamagedLink } from "../web/links.js";
import { quantities, switches } from "./quantities.js";

/** @import { Settings } from "./quantities.js" */

const keys = [...quantities, ...switches].map(({ key }) => key);

/** @param {Settings} settings */
export function linkOf(settings) {
  return String(new URLSearchParams(keys.map((key) => [key, String(settings[key])])));
}

/**
 * A key's value, or nothing if the text is not one.
 * @param {string} key
 * @param {string} text
 */
function valueOf(key, text) {
  if (switches.some((entry) => entry.key === key)) return /^(true|false)$/.test(text) ? text === "true" : undefined;
  const number = text.replace(/%2B/i, "+");
  return /^-?\d*\.?\d+(e[+-]?\d+)?$/i.test(number) && Number.isFinite(Number(number)) ? Number(number) : undefined;
}

/** @param {string} text */
const quoted = (text) => `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;

/**
 * The settings that can be read, and the link's first fault if it has one.
 * @param {string} fragment
 * @returns {{found: Partial<Settings>, damage?: DamagedLink}}
 */
export function readLink(fragment) {
  const faults = fragment.includes("&amp;") ? ["it has “&amp;” in place of “&”"] : [];
  const pairs = fragment.split(/&(?:amp;)*/).map((pair) => ({ pair, key: pair.split("=")[0] }));
  const last = pairs[pairs.length - 1];
  // The value at a cut may have lost digits.
  if (pairs.length < keys.length && pairs.every(({ key }, i) => keys[i].startsWith(key))) {
    faults.push(`it is cut short after ${quoted(last.pair || "&")}`);
    pairs.pop();
  }

  /** @type {Record<string, number | boolean>} */
  const found = {};
  for (const { pair, key } of pairs) {
    const value = valueOf(key, pair.slice(key.length + 1));
    if (pair === "") faults.push("it has a stray “&”");
    else if (!keys.some((known) => known === key)) faults.push(`${quoted(pair)} is no setting of this page`);
    else if (pairs.filter((other) => other.key === key).length > 1) faults.push(`it sets ${key} more than once`);
    else if (value === undefined) faults.push(`${quoted(pair)} cannot be read`);
    else found[key] = value;
  }
  const missing = keys.filter((key) => !(key in found));
  if (missing.length > 0) faults.push(`it lacks ${missing.join(", ")}`);
  return { found, damage: faults.length > 0 ? new DamagedLink(faults[0]) : undefined };
}
