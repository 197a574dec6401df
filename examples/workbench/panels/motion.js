// The mechanism's picture with its player, and the plots.

import { element } from "../../web/dom.js";
import { formatNumber } from "../../web/number_text.js";
import { Player } from "../../web/player.js";
import { Plot } from "../../web/plot.js";
import { Panel, drawingOf, notes, sentence } from "./panel.js";

/** @import { Answers, Motion, Picture } from "../engine/answers" */

/** Each colour once solid, and once dashed. */
const mostCurves = 12;
/** After so many numbers of a CSV the page gets a turn. */
const numbersAtOnce = 100_000;

/** @param {Motion} motion @param {number} index */
const columnOf = ({ table, sampleCount }, index) => table.subarray(index * sampleCount, (index + 1) * sampleCount);

/** @param {Motion} motion */
export const lastTimeOf = ({ table, sampleCount }) => table[sampleCount - 1];

/** The columns of `routh simulate --csv`, in digits that read back exactly. @param {Motion} motion */
export async function csvOf(motion) {
  const columns = motion.names.map((_, index) => columnOf(motion, index));
  const digits = (/** @type {number} */ value) => String(value).replace("NaN", "nan").replace("Infinity", "inf");
  const rowsAtOnce = Math.ceil(numbersAtOnce / columns.length);
  let csv = motion.csvHeader;
  for (let row = 0; row < motion.sampleCount; ++row) {
    csv += `${columns.map((column) => digits(column[row])).join(",")}\n`;
    if ((row + 1) % rowsAtOnce === 0) await new Promise((resolve) => setTimeout(resolve));
  }
  return csv;
}

/** @extends {Panel<Answers["picture"]>} */
export class PicturePanel extends Panel {
  /** @type {(Picture & {element: SVGSVGElement}) | undefined} */
  #picture;
  #heldUntil = 0;
  #follows = element("input", { id: "follow", type: "checkbox", checked: "" });
  #choice = element("label", { hidden: "" }, this.#follows, "Follow the bodies, without the fixed parts");

  /** @param {(time: number) => void} onTime */
  constructor(onTime) {
    super("picture", "The mechanism cannot be drawn");
    this.player = new Player(this.section, (time) => {
      if (this.player.isPlaying && performance.now() < this.#heldUntil) return;
      this.#showTime(time);
      onTime(time);
    });
    // Above the picture the player stays in its place, whatever the picture's height.
    this.section.append(this.body, this.#choice);
  }

  /** The old picture holds still for a moment, which leaves the processor to the new one. @param {boolean} isBusy */
  set isBusy(isBusy) {
    super.isBusy = isBusy;
    this.#heldUntil = isBusy ? performance.now() + 200 : 0;
  }

  /** It plays in real time, unless that takes less than 2 s or more than a minute. @param {number} duration */
  setDuration(duration) {
    this.player.speed = duration / Math.min(Math.max(duration, 2), 60) || 1;
    this.player.setDuration(duration || 1);
  }

  /** @param {Answers["picture"]} answer */
  fill(answer) {
    const picture = (this.#follows.checked && answer.closeUp) || answer.picture;
    this.#follows.onchange = () => this.fill(answer);
    this.#choice.hidden = !answer.closeUp;
    if (!picture) {
      this.#picture = undefined;
      this.body.replaceChildren(...notes(["No part has a position, so there is nothing to draw."]));
      return;
    }
    const { box, svg } = drawingOf(picture);
    svg.setAttribute("aria-label", "The mechanism");
    this.body.replaceChildren(box);
    svg.pauseAnimations();
    this.#picture = { ...picture, element: svg };
    this.#showTime(this.player.time);
  }

  empty() {
    super.empty();
    this.#picture = undefined;
    this.#choice.hidden = true;
  }

  /** @param {number} time */
  #showTime(time) {
    if (!this.#picture?.lastTime) return;
    const { element: svg, playingTime, lastTime } = this.#picture;
    // At its very end the animation would begin again.
    svg.setCurrentTime(playingTime * Math.min(time / lastTime, 0.99999));
  }
}

/** @extends {Panel<Motion>} */
export class PlotsPanel extends Panel {
  #problem = element("p", { class: "refusal" });
  #notes = element("div");
  #plots;

  /** @param {(time: number) => void} onPick */
  constructor(onPick) {
    super("plots", "There is no motion");
    this.body.append(this.#problem);
    this.#plots = ["coordinates", "outputs", "energy"].map((id) => {
      const plot = new Plot(this.body, onPick);
      plot.element.id = id;
      return plot;
    });
    this.body.append(this.#notes);
  }

  /** @param {number} time */
  mark(time) {
    for (const plot of this.#plots) plot.mark(time);
  }

  /** @param {Motion} motion */
  fill(motion) {
    const { names, coordinateCount, failure, endedBy } = motion;
    const [coordinates, outputs, energy] = this.#plots;
    const firstEnergy = 1 + 2 * coordinateCount;
    /** @param {Plot} plot @param {string} title @param {number} first @param {string[]} labels */
    const show = (plot, title, first, labels) => {
      /** @type {import("../../web/plot.js").Curve[]} */
      const curves = labels.slice(0, mostCurves).map((label, i) =>
        ({ label, values: columnOf(motion, first + i), line: i < mostCurves / 2 ? "solid" : "dashed" }));
      const share = labels.length > mostCurves ? `, the first ${mostCurves} of ${labels.length}` : "";
      plot.element.hidden = labels.length === 0;
      plot.show(title + share, columnOf(motion, 0), curves);
    };
    show(coordinates, "Coordinates (m, rad)", 1, names.slice(1, 1 + coordinateCount));
    show(outputs, "Outputs", firstEnergy + 3, names.slice(firstEnergy + 3));
    show(energy, "Energy (J)", firstEnergy, ["kinetic", "potential", "total"]);

    const end = `t = ${formatNumber(lastTimeOf(motion))} s`;
    this.#problem.textContent = failure && sentence(`The motion is shown only up to ${end}: ${failure}`);
    this.#notes.replaceChildren(...notes([
      ...(endedBy ? [`The event “${endedBy}” ends the motion at ${end}.`] : []),
      ...motion.warnings.map(sentence),
      `By ${motion.method}, with a sample every ${formatNumber(motion.step)} s.`,
    ]));
  }

  /** The plots stay, hidden, for the next motion. */
  empty() {}
}
