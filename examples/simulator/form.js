// The paper's cases, the choice of model, and the number fields.

import { byId, element } from "../web/dom.js";
import { NumberField } from "../web/number_field.js";
import { modelName, otherModel, quantities, switches } from "./quantities.js";

/** @import { NumberKey, Numbers, Settings } from "./quantities.js" */

export class Form {
  #fields;
  #boxes = switches.map(({ key }) => ({ key, box: byId(key, HTMLInputElement) }));
  #cases;

  /**
   * @param {Numbers[]} cases the paper's
   * @param {(beginsEdit: boolean) => void} onInput
   */
  constructor(cases, onInput) {
    /** @param {boolean} beginsEdit */
    const changed = (beginsEdit) => {
      this.#refresh();
      onInput(beginsEdit);
    };
    this.#fields = quantities.map(({ key, label, rule, ...rest }) => {
      const check = (/** @type {number} */ value) => (rule?.(value) ? `${label} must be ${rule(value)}.` : "");
      const field = new NumberField({ ...rest, id: key, label, value: cases[0][key], check, onInput: changed });
      byId("fields").append(field.element);
      return { key, label, field };
    });
    this.#cases = cases.map((numbers, i) => {
      const varied = quantities.find(({ key }) => numbers[key] !== cases[0][key]);
      const button = element("button", { type: "button" },
        `${i + 1}: ${varied ? `${varied.label} = ${numbers[varied.key]}` : "base"}`);
      button.addEventListener("click", () => {
        for (const { key, field } of this.#fields) field.set(numbers[key]);
        changed(true);
      });
      byId("cases").append(button);
      return { numbers, button };
    });
    for (const { box } of this.#boxes) box.addEventListener("input", () => changed(true));
  }

  /** Nothing, while a field is invalid. */
  get settings() {
    return this.#fields.some(({ field }) => field.value === undefined) ? undefined : this.#read();
  }

  /** The labels of the fields that are marked with a message. */
  get faultyLabels() {
    return this.#fields.filter(({ field }) => field.message.textContent).map(({ label }) => label);
  }

  /** @param {Settings} settings */
  write(settings) {
    for (const { key, field } of this.#fields) field.set(settings[key]);
    for (const { key, box } of this.#boxes) box.checked = settings[key];
    this.#refresh();
  }

  /**
   * Marks a field whose number is valid by itself, until any setting changes.
   * @param {NumberKey} key
   * @param {string} message
   */
  blame(key, message) {
    this.#fields.find((entry) => entry.key === key)?.field.complain(message);
  }

  #read() {
    return /** @type {Settings} */ (Object.fromEntries([
      ...this.#fields.map(({ key, field }) => [key, field.value]),
      ...this.#boxes.map(({ key, box }) => [key, box.checked]),
    ]));
  }

  #refresh() {
    const settings = this.#read();
    for (const { field } of this.#fields) {
      if (field.value !== undefined) field.complain("");
    }
    for (const { numbers, button } of this.#cases) {
      button.setAttribute("aria-pressed", String(quantities.every(({ key }) => numbers[key] === settings[key])));
    }
    byId("model-name").textContent = modelName(settings);
    byId("other-name").textContent = modelName(otherModel(settings));
  }
}
