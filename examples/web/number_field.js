// A labelled number with its slider and its message. It is a text input, since type="number" drops the characters
// that it does not know, and so reads 9,81 as 981.

import { element } from "./dom.js";
import { NumberError, readNumber } from "./number_text.js";

/**
 * @typedef {object} FieldOptions
 * @property {string} id of the input; the slider is id-slider, and the message id-error
 * @property {string} label
 * @property {string} [unit] with "rad" or "deg", an angle may be typed in either
 * @property {number} value
 * @property {[number, number]} [range] the slider's ends, which a typed number may pass; without it there is no slider
 * @property {number} [step] the slider's; by default a power of ten that gives 100 to 1000 steps
 * @property {(value: number) => string} [check] says what is wrong with a value, or returns ""
 * @property {(beginsEdit: boolean) => void} onInput called when the user changes the text or moves the slider
 */

export class NumberField {
  /** The number that the field holds, or nothing while its text is invalid. @type {number | undefined} */
  value;
  /** The last valid value from before the present edit: 20 while "20" is deleted, and not 2. */
  valueBeforeEdit;

  #options;
  /** What the last key did, or "nothing" if the edit has ended. @type {"nothing" | "added" | "deleted"} */
  #lastKey = "nothing";
  #replacesSelection = false;

  /** @param {FieldOptions} options */
  constructor(options) {
    const { id, unit, value, range, step } = (this.#options = options);
    const label = unit ? `${options.label} (${unit})` : options.label;
    this.input = element("input", {
      id, type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false", enterkeyhint: "done",
      "aria-describedby": `${id}-error`,
    });
    this.slider = element("input", { id: `${id}-slider`, type: "range", "aria-label": `${label}, slider` });
    this.message = element("p", { id: `${id}-error`, class: "error", role: "alert" });
    this.element = element("div", { class: "field" },
      element("label", { for: id }, label), this.slider, this.input, this.message);
    this.setRange(range, step);
    this.set((this.valueBeforeEdit = value));
    this.#listen();
  }

  /**
   * Shows a value, and does not call onInput.
   * @param {number} value
   */
  set(value) {
    this.input.value = String(value);
    this.#lastKey = "nothing";
    this.#read();
  }

  /**
   * @param {[number, number]} [range]
   * @param {number} [step]
   */
  setRange(range, step) {
    this.slider.hidden = !range;
    if (!range) return;
    const [min, max] = range;
    this.slider.min = String(min);
    this.slider.max = String(max);
    this.slider.step = String(step ?? `1e${Math.floor(Math.log10((max - min) / 100))}`);
    this.slider.value = String(this.value ?? min);
  }

  /**
   * Marks the field with a message until its next input; "" removes the mark.
   * @param {string} message
   */
  complain(message) {
    if (this.message.textContent !== message) this.message.textContent = message;
    this.input.setAttribute("aria-invalid", String(message !== ""));
  }

  #listen() {
    this.slider.addEventListener("input", () => {
      this.valueBeforeEdit = this.value ?? this.valueBeforeEdit;
      this.set(Number(this.slider.valueAsNumber.toPrecision(12)));
      this.#options.onInput(true);
    });
    this.input.addEventListener("beforeinput", () => {
      this.#replacesSelection = this.input.selectionStart !== this.input.selectionEnd;
    });
    this.input.addEventListener("input", (event) => {
      // An edit deletes, types, or does one after the other. Deleting what was just typed begins the next.
      const deletes = event instanceof InputEvent && event.inputType.startsWith("delete");
      const beginsEdit = this.#lastKey === "nothing" ||
        (this.#lastKey === "added" && (deletes || this.#replacesSelection));
      if (beginsEdit) this.valueBeforeEdit = this.value ?? this.valueBeforeEdit;
      this.#lastKey = deletes ? "deleted" : "added";
      this.#read();
      this.#options.onInput(beginsEdit);
    });
    for (const ending of ["change", "blur"]) this.input.addEventListener(ending, () => { this.#lastKey = "nothing"; });
  }

  #read() {
    try {
      const value = readNumber(this.input.value, this.#options.unit);
      const message = this.#options.check?.(value) ?? "";
      this.value = message ? undefined : value;
      if (!message) this.slider.value = String(value);
      this.complain(message);
    } catch (error) {
      if (!(error instanceof NumberError)) throw error;
      this.value = undefined;
      this.complain(error.message);
    }
  }
}
