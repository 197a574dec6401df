// Curves against time, with a mark at the animation's time. All plots of a page share the pointer's cursor.
// Nothing moves with the data or the pointer: the titles are outside the canvas, and the axes' numbers and the
// legend's values have a bounded width.

import uPlot from "uplot";
import { AxisScale } from "./axis_scale.js";
import { element } from "./dom.js";
import { formatNumber } from "./number_text.js";

/**
 * @typedef {object} Curve
 * @property {string} label
 * @property {ArrayLike<number>} values one for each time; NaN leaves a gap
 * @property {number | "ink"} [colour] its number in the style sheet's palette; by default the curve's own number
 * @property {"solid" | "dashed" | "dotted"} [line]
 */

const paletteSize = 6;
const font = "13px system-ui, Helvetica, Arial, sans-serif";

/** The style sheet's colour of this name, as it is when the canvas is drawn. @param {string} name */
const themed = (name) => () => getComputedStyle(document.documentElement).getPropertyValue(name);

/** @param {Curve} curve @param {number} index */
const colourName = ({ colour }, index) => (colour === "ink" ? "--ink" : `--curve-${(colour ?? index) % paletteSize}`);

/** @param {Curve} curve @returns {uPlot.Series} */
function lineStyle({ line }) {
  if (line === "dotted") return { width: 3, dash: [0.1, 6 * devicePixelRatio], cap: "round" };
  return line === "dashed" ? { width: 1.5, dash: [6 * devicePixelRatio, 5 * devicePixelRatio] } : { width: 2 };
}

export class Plot {
  #title = element("h3");
  #note = element("span", { class: "note" });
  #timeTitle = element("div", { class: "time-title" });
  /** Its height is the style sheet's --plot-height. */
  #area = element("div", { class: "area" });
  #legend = element("div");
  #now = element("div", { class: "now" });
  #observer = new ResizeObserver(() => requestAnimationFrame(() => this.#chart?.setSize(this.#size())));
  #darkness = matchMedia("(prefers-color-scheme: dark)");
  #redraw = () => this.#chart?.redraw(false);

  #onPick;
  /** @type {uPlot | undefined} */
  #chart;
  /** The curves' labels and styles, for which the chart was made. */
  #layout = "";
  /** The times, and then each curve's values. @type {ArrayLike<number>[]} */
  #columns = [];
  #x = new AxisScale([]);
  #y = new AxisScale([]);
  #time = 0;

  /**
   * @param {HTMLElement} parent
   * @param {(time: number) => void} onPick called when the user clicks on a time
   */
  constructor(parent, onPick) {
    this.#onPick = onPick;
    this.element = element("figure", { class: "plot" },
      element("figcaption", {}, this.#title, this.#note), this.#area, this.#timeTitle, this.#legend);
    parent.append(this.element);
    this.#observer.observe(this.#area);
    this.#darkness.addEventListener("change", this.#redraw);
  }

  /**
   * @param {string} title with the unit
   * @param {ArrayLike<number>} times ascending
   * @param {Curve[]} curves
   */
  show(title, times, curves) {
    this.#columns = [times, ...curves.map(({ values }) => values)];
    this.#x = new AxisScale([times]);
    this.#y = new AxisScale(this.#columns.slice(1));
    this.#title.textContent = this.#title.title = title;
    this.#note.textContent = this.#y.note;
    this.#timeTitle.textContent = this.#x.note ? `time (s), ${this.#x.note}` : "time (s)";

    const layout = JSON.stringify(curves.map(({ label, colour, line }) => [label, colour, line]));
    if (!this.#chart || layout !== this.#layout) {
      this.#chart?.destroy();
      this.#chart = this.#makeChart(curves);
      this.#layout = layout;
    }
    const place = (/** @type {number} */ value) => (Number.isFinite(value) ? this.#y.toAxis(value) : null);
    this.#chart.setData([
      Array.from(times, (time) => this.#x.toAxis(time)), ...curves.map(({ values }) => Array.from(values, place)),
    ]);
  }

  /**
   * Moves the mark. The legend gives the values there, unless the pointer is over a plot.
   * @param {number} time
   */
  mark(time) {
    this.#time = time;
    const share = (this.#x.toAxis(time) - this.#x.low) / (this.#x.high - this.#x.low);
    this.#now.style.left = `${100 * Math.max(0, Math.min(share, 1))}%`;
    const chart = this.#chart;
    if (chart?.data[0].length && (chart.cursor.left ?? -1) < 0) {
      chart.setLegend({ idx: chart.valToIdx(this.#x.toAxis(time)) });
    }
  }

  remove() {
    this.#observer.disconnect();
    this.#darkness.removeEventListener("change", this.#redraw);
    this.#chart?.destroy();
    this.#chart = undefined;
    this.element.remove();
  }

  /** A hidden plot has no size, and is drawn again when it gets one. */
  #size() {
    return { width: this.#area.clientWidth || 300, height: this.#area.clientHeight || 150 };
  }

  /** @param {Curve[]} curves */
  #makeChart(curves) {
    /** @type {uPlot.Series.Value} */
    const value = (_chart, _place, column, row) => {
      const number = this.#columns[column]?.[row ?? -1];
      return Number.isFinite(number) ? formatNumber(number, 5) : "–";
    };
    /** @type {uPlot.Axis} */
    const axis = {
      font, stroke: themed("--ink"), grid: { stroke: themed("--rule"), width: 1 }, ticks: { show: false }, gap: 4,
      values: (_chart, ticks) => ticks.map((tick) => formatNumber(tick)),
    };
    const markAgain = () => this.mark(this.#time);
    const chart = new uPlot({
      ...this.#size(),
      padding: [8, 14, 0, 0],
      cursor: { sync: { key: "time" }, drag: { x: false, y: false }, y: false, points: { show: false } },
      legend: {
        mount: (_chart, legend) => this.#legend.replaceChildren(legend),
        markers: {
          stroke: (_chart, i) => `var(${colourName(curves[i - 1], i - 1)})`,
          dash: (_chart, i) => curves[i - 1].line ?? "solid",
        },
      },
      scales: {
        x: { time: false, range: () => [this.#x.low, this.#x.high] },
        y: { range: () => uPlot.rangeNum(this.#y.low, this.#y.high, 0.05, true) },
      },
      axes: [
        { ...axis, size: 20 },
        // A low plot still gets two numbers or more.
        { ...axis, size: 60, space: (_chart, _axis, _min, _max, height) => Math.max(13, Math.min(26, height / 5)) },
      ],
      series: [{ label: "t", value }, ...curves.map((curve, i) => ({
        label: curve.label, stroke: themed(colourName(curve, i)), value, pxAlign: 0, points: { show: false },
        ...lineStyle(curve),
      }))],
      hooks: { draw: [() => queueMicrotask(markAgain)], setCursor: [markAgain] },
    }, [[]], this.#area);
    chart.over.append(this.#now);
    chart.over.addEventListener("click", (event) => this.#onPick(this.#x.fromAxis(chart.posToVal(event.offsetX, "x"))));
    return chart;
  }
}
