// The editor, the sliders and their fields.

import assert from "node:assert/strict";
import { assertNear, downloaded } from "../web/browser.mjs";
import { cart, csvRows, field, open, oscillator, pageTest, paste, pictures, settled, textOf } from "./support.mjs";

const lastPosition = async (page) => csvRows((await downloaded(page, "#download")).text).at(-1).slice(0, 2);

pageTest("a typo is marked at its place, the results are out of date, and all recovers", async (page) => {
  await open(page);
  const good = await pictures(page);
  await paste(page, cart.replace("bob: particle", "bob: partcle"));
  assert.equal(await page.textContent(".cm-lintRange-error"), "partcle");
  assert.match(await page.textContent("#remarks"), /^Line 11, column 6: .*particle/);
  assert.match(await page.textContent("#out-of-date"), /out of date. Correct line 11/);
  assert.ok(await page.isDisabled("#download"));
  assert.deepEqual(await pictures(page), good);

  await page.click("#remarks button");
  await page.keyboard.type("particle");
  await settled(page);
  assert.equal(await textOf(page), cart);
  assert.equal(await page.locator(".cm-lintRange, #remarks p, .out-of-date, #download:disabled").count(), 0);
  assert.deepEqual(await pictures(page), good);
});

pageTest("marks and sliders find their places among tabs, Greek letters and surrogate pairs", async (page) => {
  const text = "# 😀😀\ncoordinate θ = 1 # 😀\nparameter\tμ = 1, k = 20 # 😀\ninertia(5, θ)\nspring(k·μ, θ)\n";
  await open(page, text);
  await field(page, "k").fill("45");
  await settled(page);
  assert.equal(await textOf(page), text.replace("20", "45"));
  await paste(page, text.replace("k·μ", "k·𝜇"));
  assert.equal(await page.textContent(".cm-lintRange-error"), "𝜇");
});

pageTest("a slider rewrites the text and the results, and can be undone", async (page) => {
  await open(page, oscillator);
  assertNear(await lastPosition(page), [2, Math.cos(4)], 1e-8);
  await field(page, "k", "-slider").fill("45");
  await page.fill("#duration", "3");
  await settled(page);
  assert.equal(await textOf(page), oscillator.replace("k = 20", "k = 45").replace("duration 2", "duration 3"));
  assertNear(await lastPosition(page), [3, Math.cos(9)], 1e-8);
  assert.equal(await page.textContent(".mode figcaption"), `Mode 1: ${(1.5 / Math.PI).toFixed(6)} Hz`);

  await page.click("#undo");
  await field(page, "k", "-slider").press("Control+z");
  await settled(page);
  assert.equal(await textOf(page), oscillator);
  assert.deepEqual([await field(page, "k").inputValue(), await page.inputValue("#duration")], ["20", "2"]);
});

pageTest("degrees, counts, shared values and a missing duration have sliders too", async (page) => {
  const chain = (n, mass, angle) => `parameter n = ${n}, a = ${angle} deg\nparameter m[1..n] = ${mass}\n` +
    "coordinate q[1..n] = a\nfor i in 1..n\n  particle(m[i], [q[i], i])\n  spring(1, q[i])\nend\n";
  await open(page, chain(2, 1, 30));
  await field(page, "a").fill("pi/2 rad");
  await field(page, "m_1 … m_2").fill("4");
  await field(page, "n").fill("2.5");
  assert.match(await field(page, "n", "-error").textContent(), /whole number/);
  await field(page, "n").fill("3");
  await field(page, "m_1 … m_3").waitFor();
  assert.equal(await page.evaluate(() => document.activeElement.id), "parameter:n");
  await page.locator("#duration").selectText();
  await page.keyboard.type("12");
  await settled(page);
  assert.equal(await textOf(page), `${chain(3, 4, 90)}duration 12\n`);
  assertNear(await lastPosition(page), [12, Math.PI / 2 * Math.cos(6)], 1e-8);
});

pageTest("a typed number gives its value or a message, in the model's own words", async (page) => {
  await open(page, oscillator);
  for (const [typed, written] of [["1/2", "0.5"], ["pi/2", "1.5707963267948966"], ["−2", "-2"]]) {
    await field(page, "k").fill(typed);
    assert.equal(await textOf(page), oscillator.replace("k = 20", `k = ${written}`));
  }
  await field(page, "k").fill("9,81");
  assert.match(await field(page, "k", "-error").textContent(), /decimal point/);
  await field(page, "k").fill("20");

  await field(page, "m").fill("-1");
  assert.match(await page.textContent("#remarks .error"), /^Line 5.*mass/);
  await field(page, "m").fill("5");
  await settled(page);
  assert.equal(await textOf(page), oscillator);
});

pageTest("backspacing a value away brings back the picture from before, marked out of date", async (page) => {
  await open(page, oscillator);
  const before = await pictures(page);
  const backspaceTwice = async () => {
    await page.keyboard.press("End");
    await page.keyboard.press("Backspace");
    await settled(page);
    assert.notDeepEqual(await pictures(page), before);
    await page.keyboard.press("Backspace");
    await page.waitForSelector("#out-of-date:not(:empty)");
  };
  await field(page, "k").focus();
  await backspaceTwice();
  await settled(page);
  assert.deepEqual(await pictures(page), before);
  assert.equal(await textOf(page), oscillator);

  await field(page, "m").fill("6");
  await settled(page);
  assert.match(await page.textContent("#out-of-date"), /Correct k/);
  assert.ok(await page.isDisabled("#download"));

  await paste(page, oscillator.replace("k = 20 in [1, 100]", "k = 21"));
  await settled(page);
  assert.equal(await page.textContent("#out-of-date"), "");
  await paste(page, oscillator.replace(" in [1, 100]", ""));
  await settled(page);
  await page.click(".cm-line:nth-child(3)");
  await backspaceTwice();
  await page.waitForFunction((svg) => document.querySelector("#picture .drawing").innerHTML === svg, before.at(-1));
  assert.deepEqual(await pictures(page), before);
  assert.ok(await field(page, "k").isDisabled());
});
