// Which values of a text get a slider, and where they stand in it.

/** @import { Model, Parameter } from "../engine/answers" */

/** No parameter can have this name. */
export const durationName = "the duration";

/**
 * The reader gives no length for a value that serves several parameters, as in `parameter m[1..3] = 2`. If it is a
 * plain number, those get one slider.
 * @param {Parameter[]} parameters
 * @param {string[]} lines
 */
function withSharedValuesJoined(parameters, lines) {
  /** @type {Map<string, Parameter[]>} */
  const byPlace = new Map();
  for (const parameter of parameters) {
    const place = `${parameter.line}:${parameter.column}`;
    byPlace.set(place, [...byPlace.get(place) ?? [], parameter]);
  }
  return [...byPlace.values()].flatMap((group) => {
    const [first] = group;
    if (first.length > 0) return group;
    const rest = [...lines[first.line - 1] ?? ""].slice(first.column - 1).join("");
    const number = rest.match(/^[-−]?[\d.]+(e[-+]?\d+)?( ?deg)?(?=\s*($|,|in\b))/)?.[0];
    const name = group.length > 1 ? `${first.name} … ${group[group.length - 1].name}` : first.name;
    return number ? [{ ...first, name, length: number.length }] : group;
  });
}

/**
 * The duration as a parameter, whose line is 0 if the text states none. Besides `duration 5`, the reader takes a
 * `duration = 5` or a parameter of that name, if nothing else uses it.
 * @param {Model} model
 * @param {string[]} lines without their comments
 * @returns {Parameter[]}
 */
function durationIn(model, lines) {
  const isNamedOnce = lines.join("\n").match(/\bduration\b/g)?.length === 1;
  if (isNamedOnce && model.parameters.some(({ name }) => name === "duration")) return [];
  const statement = isNamedOnce
    ? /^(\s*duration(?:\s*=\s*|\s+|(?=\()))(.*\S)/
    : /^(\s*duration\s+)([^=\s](?:.*\S)?)/;
  const index = lines.findLastIndex((line) => statement.test(line));
  const [, before = "", words = ""] = lines[index]?.match(statement) ?? [];
  const brackets = /duration$/.test(before) && words.endsWith(")") ? 1 : 0;
  return [{
    name: durationName, value: model.duration, range: null, isInDegrees: false, isWhole: false, remark: "",
    line: index + 1, column: before.length + 1 + brackets, length: [...words].length - 2 * brackets,
  }];
}

/**
 * A model's parameters, and then its duration. One with the length 0 cannot be rewritten.
 * @param {Model} model
 * @param {string} text the model's
 */
export function adjustableValues(model, text) {
  const lines = text.split("\n").map((line) => line.split("#")[0]);
  return [...withSharedValuesJoined(model.parameters, lines), ...durationIn(model, lines)];
}
