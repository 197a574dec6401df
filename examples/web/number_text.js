// Numbers as people type and read them. Neither depends on the browser's language.

/** Its message tells the user what is wrong with a typed number. */
export class NumberError extends Error {}

const functions = new Map(Object.entries({
  sqrt: Math.sqrt, sin: Math.sin, cos: Math.cos, tan: Math.tan, exp: Math.exp, log: Math.log,
}));
const longestText = 200;

/** Evaluates arithmetic by recursive descent. A power binds tighter than a sign, so -2^2 is -4. */
class Arithmetic {
  /** @param {string} text */
  constructor(text) {
    /** @type {string[]} */
    this.tokens = text.match(/(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|[a-z]+|\S/giu) ?? [];
  }

  whole() {
    const value = this.#sum();
    if (this.tokens.length > 0) throw this.#unexpected();
    return value;
  }

  /** Removes and returns the next token, if it is one of these. @param {string[]} wanted */
  #take(...wanted) {
    return wanted.includes(this.tokens[0]?.toLowerCase()) ? this.tokens.shift() : undefined;
  }

  /** @returns {number} */
  #sum() {
    let value = this.#product();
    for (let sign; (sign = this.#take("+", "-"));) value += sign === "+" ? this.#product() : -this.#product();
    return value;
  }

  #product() {
    let value = this.#signed();
    for (let operator; (operator = this.#take("*", "/"));) {
      const factor = this.#signed();
      if (operator === "/" && factor === 0) throw new NumberError("This divides by zero.");
      value = operator === "*" ? value * factor : value / factor;
    }
    return value;
  }

  /** @returns {number} */
  #signed() {
    const sign = this.#take("+", "-");
    if (sign) return sign === "+" ? this.#signed() : -this.#signed();
    const base = this.#operand();
    return this.#take("^") ? base ** this.#signed() : base;
  }

  #operand() {
    if (this.#take("pi", "π")) return Math.PI;
    if (/^\.?\d/.test(this.tokens[0] ?? "")) return this.#literal();
    const call = this.tokens[1] === "(" ? functions.get(this.tokens[0]) : undefined;
    if (call) this.tokens.shift();
    if (!this.#take("(")) throw this.#unexpected();
    const value = this.#sum();
    if (!this.#take(")")) throw this.tokens.length > 0 ? this.#unexpected() : new NumberError("A ) is missing.");
    return call ? call(value) : value;
  }

  #literal() {
    const text = this.tokens.shift() ?? "";
    const value = Number(text);
    if (!Number.isFinite(value)) throw new NumberError(`${text} is too large.`);
    if (value === 0 && /^[^e]*[1-9]/i.test(text)) throw new NumberError(`${text} is too small.`);
    return value;
  }

  #unexpected() {
    const [token] = this.tokens;
    if (token === undefined || /^e$/i.test(token)) return new NumberError("The number is not finished.");
    if (/^\.?\d/.test(token)) return new NumberError("This has a space or a second point within a number.");
    if (functions.has(token) && this.tokens[1] !== "(") return new NumberError(`Write ${token}(…), with brackets.`);
    if (/^(pi|π|\()$/i.test(token) || functions.has(token)) return new NumberError(`A * is missing before ${token}.`);
    return new NumberError(`“${token}” is not understood here. Write a number such as 2.5, 1e-3 or pi/2.`);
  }
}

/**
 * Takes a unit off the end of a text, and gives the factor from it to the wanted unit.
 * @param {string} text
 * @param {string} unit
 * @returns {[string, number]}
 */
function withoutUnit(text, unit) {
  const degree = Math.PI / 180;
  /** @type {Record<string, number>} */
  const factors = { rad: { deg: degree, "°": degree }, deg: { rad: 1 / degree, "°": 1 } }[unit] ?? {};
  for (const [name, factor] of Object.entries({ ...factors, [unit]: 1 })) {
    const rest = text.slice(0, -name.length);
    // The m of "5 cm" is not the unit m.
    if (name !== "" && text.endsWith(name) && !/[a-zµμ]$/i.test(rest)) return [rest, factor];
  }
  if (unit === "deg" && /pi|π/i.test(text)) throw new NumberError(`This is in degrees. For radians write ${text} rad.`);
  return [text, 1];
}

/**
 * The value of a text such as 1e-3, −2, 1/2 or sqrt(2)*pi. It may end in its unit, and an angle in deg, ° or rad.
 * @param {string} typed
 * @param {string} unit of the result
 * @throws {NumberError}
 */
export function readNumber(typed, unit = "") {
  // Pasted text has other dashes and times signs, and invisible marks of direction.
  const text = typed.replace(/[−–‐‑]/g, "-").replace(/[×·⋅]/g, "*").replace(/\p{Cf}/gu, "").trim();
  if (text === "") throw new NumberError("Enter a number.");
  if (text.length > longestText) throw new NumberError(`This is longer than ${longestText} characters.`);
  if (text.includes(",")) {
    const isDecimal = /^[^,.]*,(?!\d{3}$)\d+[^,.]*$/.test(text);
    const remedy = isDecimal ? `: ${text.replace(",", ".")}` : ", and nothing between thousands.";
    throw new NumberError(`Write a decimal point, not a comma${remedy}`);
  }
  const [arithmetic, factor] = withoutUnit(text, unit);
  const value = new Arithmetic(arithmetic).whole() * factor;
  if (!Number.isFinite(value)) throw new NumberError(Number.isNaN(value) ? "This has no value." : "This is too large.");
  return value + 0; // The sum turns -0 into 0.
}

/**
 * A number to read, with a true minus sign. It has at most digits + 7 characters.
 * @param {number} value
 * @param {number} digits significant ones
 */
export function formatNumber(value, digits = 6) {
  const rounded = Number(value.toPrecision(digits));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e6);
  return (isPlain ? String(rounded) : rounded.toExponential().replace("e+", "e")).replaceAll("-", "−");
}
