// The shared parts of the pages that need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { AxisScale } from "../../examples/web/axis_scale.js";
import { DamagedLink, packText, unpackText } from "../../examples/web/links.js";
import { NumberError, formatNumber, readNumber } from "../../examples/web/number_text.js";
import { assertNear } from "./browser.mjs";

test("numbers are read as people type and paste them", () => {
  for (const [text, value, unit] of [
    ["1/2", 0.5], ["−2", -2], ["–2", -2], [" +.5\u00a0", 0.5], ["5.", 5], ["1E3", 1000], ["1e−3", 0.001], ["010", 10],
    ["\u202a7\u202c", 7], ["pi/2", Math.PI / 2], ["2 × π", 2 * Math.PI], ["sqrt(9) - 2*(1 + 3)", -5], ["8/4/2", 1],
    ["-2^2", -4], ["2^3^2", 512], ["2^-1", 0.5], ["9.81 m/s²", 9.81, "m/s²"], ["180°", Math.PI, "rad"],
    ["90 deg", Math.PI / 2, "rad"], ["pi rad", 180, "deg"], ["30°", 30, "deg"],
  ]) assertNear([readNumber(text, unit)], [value], 1e-13);
});

test("a text that is no number gets a message that names the cause", () => {
  for (const [text, message, unit] of [
    ["", /Enter a number/], ["9,81", /not a comma: 9\.81$/], ["1,000", /nothing between thousands/],
    ["1.000,5", /nothing between thousands/], ["1 000", /a space or a second point/], ["1.2.3", /second point/],
    ["2pi", /\* is missing before pi/], ["2(3)", /\* is missing/], ["1x5", /“x”/], ["0x10", /“x”/], ["10²", /“²”/],
    ["Infinity", /“Infinity”/], ["constructor(1)", /“constructor”/], ["30 deg", /“deg”/, "kg"], ["5 mm", /“mm”/, "m"],
    ["5 cm", /“cm”/, "m"], ["1e", /not finished/], ["1/", /not finished/], ["(1", /\) is missing/],
    ["1/0", /divides by zero/], ["1e999", /too large/], ["1e-999", /too small/], ["sqrt(-1)", /no value/],
    ["pi/2", /in degrees/, "deg"], ["(".repeat(1e5), /longer than/],
  ]) {
    assert.throws(() => readNumber(text, unit), (error) => error instanceof NumberError && message.test(error.message),
      text.slice(0, 20));
  }
});

test("a number that the page prints can be typed back", () => {
  for (const [value, text] of [[-258.98412, "−258.984"], [0.1 + 0.2, "0.3"], [-1.5e-7, "−1.5e−7"], [2e21, "2e21"]]) {
    assert.equal(formatNumber(value), text);
    assertNear([readNumber(text) / value], [1], 5e-6);
  }
});

test("an axis has short numbers in any unit and about any origin, and says how to read them", () => {
  assert.equal(new AxisScale([[0, 7.8], [NaN, -0.1]]).note, "");
  assert.equal(new AxisScale([[0, 3e-7]]).note, "axis × 1e−7");
  assert.equal(new AxisScale([[-1e6, -1e6 + 2]]).note, "axis − 1e6");
  for (const unit of [1e-200, 1e-9, 1, 1e9, 1e200]) {
    for (const origin of [0, 50, 258.984, -1e6, 1e10]) {
      const values = [origin * unit, (origin + 1) * unit];
      const axis = new AxisScale([values]);
      const size = Math.max(-axis.low, axis.high);
      assert.ok(size >= 0.01 && size < 1e4 && axis.high - axis.low >= size / 100, `${values}`);
      assertNear([axis.fromAxis(axis.high) / unit], [origin + 1], 1e-5);
    }
  }
  const level = new AxisScale([[0.3, 0.1 + 0.2]]);
  assert.ok(level.low < 0.29 && level.high > 0.31, "rounding is not magnified");
});

test("a packed text comes back whole, or is refused as damaged", async () => {
  const text = "# θ <b>\ncoordinate θ = 30 deg\r\n";
  const packed = await packText(text);
  assert.equal(gunzipSync(Buffer.from(packed, "base64url")).toString(), text);
  assert.equal(await unpackText(packed, 100), text);
  const cuts = Array.from(packed, (_, length) => packed.slice(0, length));
  const changed = `${packed.slice(0, 20)}${packed[20] === "A" ? "B" : "A"}${packed.slice(21)}`;
  for (const damaged of [...cuts, changed, `${packed}.`]) await assert.rejects(unpackText(damaged, 100), DamagedLink);
  await assert.rejects(unpackText(await packText("x".repeat(1e6)), 100), /longer than 100/);
});
