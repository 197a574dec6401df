// A slider and a field for each parameter, and for the duration. They hold no state of their own, but for a field's
// unfinished text.

import { element } from "../../web/dom.js";
import { NumberField } from "../../web/number_field.js";
import { adjustableValues, durationName } from "./adjustable.js";

/** @import { Model, Parameter } from "../engine/answers" */
/** @import { Editor } from "./editor.js" */

/**
 * A value as its field shows it, without the rounding of a conversion.
 * @param {Parameter} parameter
 * @param {number} value
 */
const shown = ({ isInDegrees }, value) => Number((isInDegrees ? value * 180 / Math.PI : value).toPrecision(12));

/**
 * For a parameter without a range: from 0 to a round number that is at least twice the value.
 * @param {Parameter} parameter
 * @returns {[number, number]}
 */
function rangeAround(parameter) {
  const value = shown(parameter, parameter.value);
  if (parameter.isInDegrees && Math.abs(value) <= 180) return [-180, 180];
  if (value === 0) return parameter.isWhole ? [0, 10] : [-1, 1];
  const power = Math.floor(Math.log10(2 * Math.abs(value)));
  const end = [1, 2, 5, 10].map((lead) => Number(`${lead}e${power}`)).find((round) => round >= 2 * Math.abs(value));
  if (!end || !Number.isFinite(end)) return [-1, 1];
  if (value < 0) return [-end, 0];
  return [parameter.isWhole ? 1 : 0, end];
}

class Slider {
  #editor;
  #parameter;
  /** The value in the text, as the field shows it. */
  #written;
  /** How it was written before the present edit. @type {string | undefined} */
  #wordsBefore;
  #remark = element("p", { class: "note" });

  /** @param {Parameter} parameter @param {Editor} editor @param {() => void} onInput */
  constructor(parameter, editor, onInput) {
    const isDuration = parameter.name === durationName;
    this.#editor = editor;
    this.#parameter = parameter;
    this.#written = shown(parameter, parameter.value);
    this.field = new NumberField({
      id: isDuration ? "duration" : `parameter:${parameter.name}`,
      label: isDuration ? "duration" : parameter.name,
      unit: (isDuration && "s") || (parameter.isInDegrees ? "deg" : ""),
      value: this.#written,
      check: (value) => this.#check(value),
      onInput: (beginsEdit) => {
        this.#write(beginsEdit);
        onInput();
      },
    });
    this.field.message.before(this.#remark);
    this.#setRange();
  }

  get name() {
    return this.#parameter.name;
  }

  /** Follows the text. @param {Parameter} parameter */
  show(parameter) {
    const value = shown(parameter, parameter.value);
    const isEditedInText = Math.abs(value - this.#written) > 1e-11 * Math.abs(value);
    const isOtherRange = String(parameter.range) !== String(this.#parameter.range);
    const isOutside = value < Number(this.field.slider.min) || value > Number(this.field.slider.max);
    this.#parameter = parameter;
    if (isEditedInText) this.field.set((this.#written = value));
    if (isOtherRange || (isOutside && document.activeElement !== this.field.input)) this.#setRange();
    this.#remark.textContent = parameter.remark;
    this.enable();
  }

  /** A value can be rewritten only while its place is known. */
  enable() {
    const isLost = this.#parameter.line > 0 && this.#editor.wordsOf(this.name) === undefined;
    this.field.input.disabled = this.field.slider.disabled = isLost;
    this.field.element.title = isLost ? "This value can be changed only in the text." : "";
  }

  #setRange() {
    const parameter = this.#parameter;
    const [low, high] = parameter.range?.map((end) => shown(parameter, end)) ?? rangeAround(parameter);
    if (this.name === durationName) this.field.setRange([high / 20, 2.5 * high]);
    else this.field.setRange([low, high], parameter.isWhole ? 1 : undefined);
  }

  /** @param {number} value */
  #check(value) {
    if (this.name === durationName && value <= 0) return "The duration must be above 0.";
    return this.#parameter.isWhole && !Number.isInteger(value) ? "This must be a whole number." : "";
  }

  /** While the field is invalid, the text is as it was before the edit. @param {boolean} beginsEdit */
  #write(beginsEdit) {
    const { value, valueBeforeEdit } = this.field;
    const present = this.#editor.wordsOf(this.name);
    if (beginsEdit) this.#wordsBefore = present;
    this.#written = value ?? valueBeforeEdit;
    const number = `${this.#written}${this.#parameter.isInDegrees ? " deg" : ""}`;
    if (present !== undefined) this.#editor.rewrite(this.name, (value === undefined && this.#wordsBefore) || number);
    else if (value !== undefined && this.#parameter.line === 0) this.#editor.append(this.name, "duration ", number);
  }
}

export class Sliders {
  #parent;
  #editor;
  #onInput;
  /** By what cannot change in a field. @type {Map<string, Slider>} */
  #sliders = new Map();

  /** @param {HTMLElement} parent @param {Editor} editor @param {() => void} onInput */
  constructor(parent, editor, onInput) {
    this.#parent = parent;
    this.#editor = editor;
    this.#onInput = onInput;
  }

  /** The names of those whose fields hold no number. */
  get invalid() {
    return [...this.#sliders.values()].filter(({ field }) => field.value === undefined).map(({ name }) => name);
  }

  clear() {
    this.#sliders.clear();
    this.#parent.replaceChildren();
  }

  /** @param {Model} model of the editor's present text */
  show(model) {
    const parameters = adjustableValues(model, this.#editor.text);
    this.#editor.locate(parameters.filter(({ length }) => length > 0));
    const sliders = new Map(parameters.map((parameter) => {
      const key = `${parameter.name} ${parameter.isInDegrees} ${parameter.isWhole}`;
      const slider = this.#sliders.get(key) ?? new Slider(parameter, this.#editor, this.#onInput);
      slider.show(parameter);
      return [key, slider];
    }));
    // An element that is moved loses the focus and the pointer, so those that remain are left in place.
    for (const [key, { field }] of this.#sliders) if (!sliders.has(key)) field.element.remove();
    [...sliders.values()].forEach(({ field }, index) => {
      const present = this.#parent.children.item(index);
      if (present !== field.element) this.#parent.insertBefore(field.element, present);
    });
    this.#sliders = sliders;
  }

  /** For a text that cannot be read: disables those whose lines have been edited. */
  disableLost() {
    for (const slider of this.#sliders.values()) slider.enable();
  }
}
