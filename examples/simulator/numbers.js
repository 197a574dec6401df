// The results, the equations, the table and its CSV.

class Numbers {
  static columns = ["t", "x1", "x2", "phi", "x1_rate", "x2_rate", "phi_rate"];
  static units = ["s", "m", "m", "rad", "m/s", "m/s", "rad/s"];

  constructor() {
    document.getElementById("details").addEventListener("toggle", () => this.#showTable());
    document.getElementById("download").addEventListener("click", () => this.#download());
  }

  /** Each of the models is a run with its name; the first is the chosen one. */
  show(models) {
    this.run = models[0].run;
    const row = (label, pick) => [label, ...models.map(({ run }) => Numbers.#format(pick(run)))];
    const coordinates = [["x1", "m"], ["x2", "m"], ["φ", "rad"]];
    Numbers.#fill("results", ["", ...models.map(({ name }) => name)], [
      row("slow frequency (Hz)", (run) => run.hertz[1]),
      row("fast frequency (Hz)", (run) => run.hertz[2]),
      row("static x1 (m)", (run) => run.rest[0]),
      row("static x2 (m)", (run) => run.rest[1]),
      ...coordinates.flatMap(([name, unit], i) => [
        row(`least ${name} (${unit})`, (run) => run.minimum[i]),
        row(`greatest ${name} (${unit})`, (run) => run.maximum[i]),
      ]),
    ]);
    document.getElementById("equations").textContent =
      models.map(({ name, run }) => `${name}:\n${Numbers.#equations(run)}`).join("\n\n");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.#showTable(), 100);
  }

  static #format(number) {
    if (number === undefined) return "none";
    return number === 0 || Math.abs(number) > 1e-3 ? number.toFixed(6) : number.toExponential(3);
  }

  static #equations({ mass, stiffness, force }) {
    const names = ["x1", "x2", "φ"];
    const short = (number) => String(+number.toPrecision(6)).replace("-", "−");
    return names.map((name, i) => {
      const terms = [...names.map((other, j) => [mass[3 * j + i], `${other}″`]), [stiffness[i], name]];
      const left = terms.filter(([factor]) => factor !== 0).map(([factor, term]) => (factor === 1 ? term : `${short(factor)} ${term}`));
      return `  ${left.join(" + ")} = ${short(force[i])}`;
    }).join("\n");
  }

  static #fill(id, header, rows) {
    const line = (tag, cells) => `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join("")}</tr>`;
    document.getElementById(id).innerHTML = line("th", header) + rows.map((cells) => line("td", cells)).join("");
  }

  #rows() {
    const width = Numbers.columns.length;
    return Array.from({ length: this.run.table.length / width }, (_, i) => {
      const [time, ...values] = this.run.table.subarray(i * width, (i + 1) * width);
      return [+time.toPrecision(14), ...values];
    });
  }

  #showTable() {
    if (document.getElementById("details").open) {
      Numbers.#fill("table", Numbers.columns.map((name, i) => `${name} (${Numbers.units[i]})`),
        this.#rows().map(([time, ...values]) => [time, ...values.map((value) => value.toFixed(6))]));
    }
  }

  #download() {
    const text = [Numbers.columns, ...this.#rows()].map((cells) => `${cells.join(",")}\n`).join("");
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    link.download = "pulley.csv";
    link.click();
    URL.revokeObjectURL(link.href);
  }
}
