// Marks results that no longer belong to what the user has entered.

import { element } from "./dom.js";

export class OutOfDate {
  /** It floats above the page, so it is seen from anywhere and moves nothing. */
  #notice = element("p", { id: "out-of-date", role: "status" });
  #regions;
  #buttons;

  /**
   * @param {HTMLElement[]} regions that show results, and are then dimmed
   * @param {HTMLButtonElement[]} buttons that hand results out, and are then disabled
   */
  constructor(regions, buttons) {
    this.#regions = regions;
    this.#buttons = buttons;
    document.body.append(this.#notice);
  }

  /** @param {string} reason a sentence, such as "Correct k1." */
  mark(reason) {
    this.#show(`The results are out of date. ${reason}`);
  }

  clear() {
    this.#show("");
  }

  /** @param {string} text */
  #show(text) {
    if (this.#notice.textContent !== text) this.#notice.textContent = text;
    for (const region of this.#regions) region.classList.toggle("out-of-date", text !== "");
    for (const button of this.#buttons) {
      button.disabled = text !== "";
      button.title = text;
    }
  }
}
