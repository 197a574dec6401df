// The state every 0.1 s, as a table and as CSV. With two models, each column says whose it is.

import { byId, fillTable } from "../web/dom.js";
import { download } from "../web/download.js";

/** @import { Run } from "./model.js" */

/** The columns after the time: the name in the CSV, and that on the page. */
const columns = [
  ["x1", "x1 (m)"], ["x2", "x2 (m)"], ["phi", "φ (rad)"],
  ["x1_rate", "x1′ (m/s)"], ["x2_rate", "x2′ (m/s)"], ["phi_rate", "φ′ (rad/s)"],
];

export class Samples {
  /** @type {Run[]} */
  #runs = [];
  #details = byId("details", HTMLDetailsElement);
  #timer = 0;

  constructor() {
    this.#details.addEventListener("toggle", () => this.#fillTable());
    byId("download").addEventListener("click", () => this.#download());
  }

  /** @param {Run[]} runs */
  show(runs) {
    this.#runs = runs;
    byId("table-models").textContent = runs.map(({ name }) => name).join(" and ");
    // A long table would slow a slider down, so it waits for a pause.
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#fillTable(), 100);
  }

  #rows() {
    const width = 1 + columns.length;
    const { table } = this.#runs[0];
    return Array.from({ length: table.length / width }, (_, i) => [
      Number(table[i * width].toPrecision(14)),
      ...this.#runs.flatMap((run) => [...run.table.subarray(i * width + 1, (i + 1) * width)]),
    ]);
  }

  #fillTable() {
    if (!this.#details.open) return;
    const headings = this.#runs.flatMap(({ name }) =>
      columns.map(([, label]) => (this.#runs.length > 1 ? `${label}, ${name}` : label)));
    fillTable(byId("table"), ["t (s)", ...headings],
      this.#rows().map(([time, ...values]) => [String(time), ...values.map((value) => value.toFixed(6))]));
  }

  #download() {
    const names = this.#runs.map(({ name }) => name.replace(" ", "_"));
    const headings = names.flatMap((name) => columns.map(([key]) => (names.length > 1 ? `${key}_${name}` : key)));
    const text = [["t", ...headings], ...this.#rows()].map((cells) => `${cells.join(",")}\n`).join("");
    download(`pulley_${names.join("_and_")}.csv`, text, "text/csv");
  }
}
