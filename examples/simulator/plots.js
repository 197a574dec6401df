// The three plots, which share their cursor and a mark at the animation's time.

class Plots {
  // The curves by their array's name, with a label and one of Okabe and Ito's colours.
  static kinds = [
    { id: "stretches", title: "Stretches", axis: "stretch (m)", curves: [["x1", "x1", "#0072b2"], ["x2", "x2", "#d55e00"]] },
    { id: "rotation", title: "Rotation", axis: "φ (rad)", curves: [["phi", "φ", "#e69f00"], ["predicted", "φ from the momentum", "#000000"]] },
    { id: "energy", title: "Energy balance", axis: "energy (J)",
      curves: [["kinetic", "kinetic", "#0072b2"], ["potential", "potential", "#d55e00"], ["total", "total", "#000000"]] },
  ];

  constructor(onPick) {
    this.onPick = onPick;
    this.charts = [];
    this.time = 0;
    new ResizeObserver(() => requestAnimationFrame(() => {
      this.charts.forEach((chart) => chart.setSize(this.#size()));
    })).observe(document.getElementById("plots"));
  }

  /** `other` is the other model's run, or nothing. */
  show(run, other) {
    if (this.hasOther !== Boolean(other)) {
      this.hasOther = Boolean(other);
      this.charts.forEach((chart) => chart.destroy());
      this.charts = Plots.kinds.map((kind) => this.#make(kind));
    }
    Plots.kinds.forEach(({ curves }, i) => {
      const own = [run.time, ...curves.map(([name]) => run[name])];
      const others = () => [other.time, ...Plots.#compared(curves).map(([name]) => other[name])];
      this.charts[i].setData(other ? uPlot.join([own, others()]) : own);
    });
  }

  mark(time) {
    this.time = time;
    this.charts.forEach((chart) => this.#placeMark(chart));
  }

  static #compared(curves) {
    return curves.filter(([name]) => name !== "predicted" && name !== "total");
  }

  #size() {
    return { width: document.getElementById("plots").clientWidth, height: 215 };
  }

  #placeMark(chart) {
    const { min, max } = chart.scales.x;
    chart.over.querySelector(".now").style.left = `${100 * Math.min(1, (this.time - min) / (max - min))}%`;
  }

  #make({ id, title, axis, curves }) {
    const value = (_, number) => (number == null ? "–" : String(+number.toPrecision(5)));
    const line = (label, stroke, style) => ({ label, stroke, value, width: 2, pxAlign: 0, spanGaps: true, points: { show: false }, ...style });
    const dotted = { dash: [0.1, 6 * devicePixelRatio], cap: "round", width: 3 };
    const dashed = { dash: [6 * devicePixelRatio, 5 * devicePixelRatio], width: 1.5 };
    const ticks = (_, splits) => splits.map((split) => String(+split.toPrecision(6)));
    const font = "13px system-ui, Helvetica, Arial, sans-serif";
    const look = { font, labelFont: font, labelSize: 18, values: ticks, grid: { stroke: "#e6e6e6", width: 1 } };
    const chart = new uPlot({
      title, ...this.#size(),
      cursor: { sync: { key: "time" }, drag: { x: false, y: false }, y: false },
      legend: { markers: { dash: (_, i) => (i > curves.length ? "dashed" : "solid") } },
      scales: { x: { time: false } },
      axes: [{ ...look, label: "time (s)", size: 28 }, { ...look, label: axis, size: 56 }],
      series: [
        { label: "t", value },
        ...curves.map(([name, label, colour]) => line(label, colour, name === "predicted" ? dotted : {})),
        ...(this.hasOther ? Plots.#compared(curves) : []).map(([, label, colour]) => line(`${label}, other`, colour, dashed)),
      ],
      hooks: { draw: [(drawn) => this.#placeMark(drawn)] },
    }, [[]], document.getElementById(id));
    chart.over.insertAdjacentHTML("beforeend", '<div class="now"></div>');
    chart.over.addEventListener("click", (event) => this.onPick(chart.posToVal(event.offsetX, "x")));
    return chart;
  }
}
