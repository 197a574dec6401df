// A card for each mode: its frequency, its animation, and its shape as bars.

import { element } from "../../web/dom.js";
import { formatNumber } from "../../web/number_text.js";
import { Panel, drawingOf, notes } from "./panel.js";

/** @import { Mode, Modes } from "../engine/answers" */

const mostCards = 48;
const mostBars = 8;
/** In s, as in the library's animation of a mode. */
const period = 2;

/** @param {Mode} mode */
function summaryOf({ kind, hertz, growthRate, dampingRatio }) {
  const rate = `${formatNumber(Math.abs(growthRate), 4)}/s`;
  const damping = dampingRatio ? `, damping ratio ${formatNumber(dampingRatio, 3)}` : "";
  return {
    oscillates: `${formatNumber(hertz)} Hz${damping}`,
    flutters: `${formatNumber(hertz)} Hz, grows at ${rate}`,
    diverges: `diverges at ${rate}`,
    decays: `decays at ${rate}`,
    free: "free, 0 Hz",
  }[kind];
}

/**
 * The largest entries of a shape, each with a bar that swings in its phase.
 * @param {Mode} mode
 * @param {string[]} names
 */
function barsOf({ shape }, names) {
  const entries = shape.map(({ real, imaginary }, index) =>
    ({ index, real, imaginary, size: Math.hypot(real, imaginary), phase: Math.atan2(imaginary, real) }));
  const largest = entries.sort((a, b) => b.size - a.size).slice(0, mostBars).sort((a, b) => a.index - b.index);
  const bars = element("div", { class: "bars" });
  for (const { index, real, imaginary, size, phase } of largest) {
    const bar = element("i");
    bar.style.width = `${50 * size}%`;
    bar.style.animationDelay = `${-period * (1 + phase / (2 * Math.PI))}s`;
    const value = Math.abs(imaginary) <= 1e-9 * size
      ? formatNumber(real, 3)
      : `${formatNumber(size, 3)} ∠ ${formatNumber(Math.round(phase * 180 / Math.PI))}°`;
    bars.append(element("span", {}, names[index]), element("div", {}, bar), element("span", {}, value));
  }
  return [bars, ...notes(shape.length > mostBars ? [`The ${mostBars} largest of ${shape.length} entries.`] : [])];
}

/** @extends {Panel<Modes>} */
export class ModesPanel extends Panel {
  #isInView = false;
  #isWanted = false;

  constructor() {
    super("modes", "There are no modes");
    new IntersectionObserver((entries) => {
      this.#isInView = entries[entries.length - 1].isIntersecting;
      this.#animate();
    }).observe(this.body);
  }

  /** @param {boolean} isWanted */
  set isPlaying(isWanted) {
    this.#isWanted = isWanted;
    this.#animate();
  }

  /** @param {Modes} answer */
  fill({ point, pointNotes, names, leaveOutDamping, modes, notes: ownNotes }) {
    const cards = modes.slice(0, mostCards).map((mode, index) => element("figure", { class: "mode" },
      element("figcaption", {}, element("strong", {}, `Mode ${index + 1}: `), summaryOf(mode)),
      ...(mode.picture ? [drawingOf(mode.picture).box] : []), ...barsOf(mode, names)));
    this.body.replaceChildren(
      element("p", {}, `Small motions about ${point}.`),
      element("div", { class: "cards" }, ...cards),
      ...notes([[
        ...pointNotes, ...ownNotes,
        ...(leaveOutDamping ? ["The frequencies and shapes are those without the damping."] : []),
        ...(modes.length > mostCards ? [`These are the first ${mostCards} of ${modes.length} modes.`] : []),
        ...(modes.length > 0 ? ["All are shown at one pace, whatever their frequencies."] : []),
      ].join(" ")]));
    this.#animate();
  }

  /** Out of sight the animations would only cost power. */
  #animate() {
    const isPlaying = this.#isWanted && this.#isInView;
    this.body.classList.toggle("still", !isPlaying);
    for (const svg of this.body.querySelectorAll("svg")) {
      if (isPlaying) svg.unpauseAnimations();
      else svg.pauseAnimations();
    }
  }
}
