// Keeps an axis's numbers short, whatever the size of the data, by taking out an offset and a power of ten.

import { formatNumber } from "./number_text.js";

export class AxisScale {
  /** @param {ArrayLike<number>[]} columns all that is drawn along the axis; what is not finite is ignored */
  constructor(columns) {
    let [low, high] = [Infinity, -Infinity];
    for (const column of columns) {
      for (let i = 0; i < column.length; ++i) {
        if (Number.isFinite(column[i])) [low, high] = [Math.min(low, column[i]), Math.max(high, column[i])];
      }
    }
    if (low > high) low = high = 0;
    const size = Math.max(-low, high);
    // A constant, but for rounding, is drawn as a level line.
    if (high - low <= 1e-12 * size || size < 1e-300) [low, high] = [low - (size / 10 || 1), high + (size / 10 || 1)];

    const decade = (/** @type {number} */ value) => Math.floor(Math.log10(value));
    const hasOffset = high - low < size / 100;
    this.offset = hasOffset ? Number(low.toPrecision(decade(size) - decade(high - low))) : 0;
    const exponent = decade(Math.max(this.offset - low, high - this.offset));
    this.exponent = exponent < -2 || exponent > 3 ? exponent : 0;
    this.factor = 10 ** this.exponent;
    this.low = this.toAxis(low);
    this.high = this.toAxis(high);
  }

  /** @param {number} value */
  toAxis(value) {
    return (value - this.offset) / this.factor;
  }

  /** @param {number} place */
  fromAxis(place) {
    return place * this.factor + this.offset;
  }

  /** How to read the axis, such as "axis × 1e−6 + 9.81"; empty if its numbers are the values. */
  get note() {
    const factor = this.exponent === 0 ? "" : ` × 1e${formatNumber(this.exponent)}`;
    const sign = this.offset < 0 ? "−" : "+";
    const offset = this.offset === 0 ? "" : ` ${sign} ${formatNumber(Math.abs(this.offset), 15)}`;
    return factor || offset ? `axis${factor}${offset}` : "";
  }
}
