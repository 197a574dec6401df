// An animation's clock, with its button and slider.

import { element } from "./dom.js";

export class Player {
  time = 0;
  duration = 1;
  /** The model's seconds in one real second. */
  speed = 1;

  #onTime;
  #decimals = 2;
  /** The time that was last chosen, which comes back if a duration is shortened and restored. */
  #chosenTime = 0;
  /** The animation frame that is asked for, while it plays. @type {number | undefined} */
  #frame;

  /**
   * @param {HTMLElement} parent gets the elements play, time and clock, with the prefix before those ids
   * @param {(time: number) => void} onTime
   */
  constructor(parent, onTime, prefix = "") {
    this.#onTime = onTime;
    this.button = element("button", { id: `${prefix}play`, type: "button" }, "Play");
    this.slider = element("input", { id: `${prefix}time`, type: "range", value: 0, "aria-label": "Time" });
    this.clock = element("output", { id: `${prefix}clock`, "aria-live": "off" });
    parent.append(element("div", { class: "player" }, this.button, this.slider, this.clock));
    this.slider.addEventListener("input", () => this.pauseAt(this.slider.valueAsNumber));
    this.button.addEventListener("click", () => (this.isPlaying ? this.pause() : this.play()));
  }

  get isPlaying() {
    return this.#frame !== undefined;
  }

  /**
   * Keeps the time if it is within the new duration, and calls onTime.
   * @param {number} duration
   */
  setDuration(duration) {
    const exponent = Math.floor(Math.log10(duration)) - 3;
    this.duration = duration;
    this.#decimals = Math.min(Math.max(-exponent - 1, 2), 9);
    this.slider.max = String(duration);
    this.slider.step = `1e${exponent}`;
    this.#draw();
  }

  play() {
    this.pause();
    this.button.textContent = "Pause";
    /** @type {number | undefined} */
    let before;
    /** @param {number} now in milliseconds */
    const tick = (now) => {
      this.#frame = requestAnimationFrame(tick);
      this.#go((this.time + this.speed * (now - (before ?? now)) / 1000) % this.duration);
      before = now;
    };
    this.#frame = requestAnimationFrame(tick);
  }

  pause() {
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    this.#frame = undefined;
    this.button.textContent = "Play";
  }

  /** @param {number} time */
  pauseAt(time) {
    this.pause();
    this.#go(time);
  }

  /** @param {number} time */
  #go(time) {
    this.#chosenTime = Math.max(0, Math.min(time, this.duration));
    this.#draw();
  }

  #draw() {
    this.time = Math.min(this.#chosenTime, this.duration);
    this.slider.value = String(this.time);
    this.clock.value = `${this.time.toFixed(this.#decimals)} s`;
    this.#onTime(this.time);
  }
}
