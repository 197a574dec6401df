// The response curve.

import assert from "node:assert/strict";
import { assertNear, phone } from "../web/browser.mjs";
import { field, numberIn, open, oscillator, pageTest, settled } from "./support.mjs";

/** Each row of the table, as its kind and its numbers. */
async function specialPoints(page) {
  const rows = await page.$$eval("#response tr", (all) =>
    all.map((row) => [...row.cells].map((cell) => cell.textContent)));
  return rows.slice(1).map(([kind, ...numbers]) => ({ kind, numbers: numbers.map(numberIn) }));
}

pageTest("the response curve has Duffing's folds, follows a slider, and fits a phone", phone, async (page) => {
  await open(page, oscillator);
  assert.match(await page.innerText("#response"), /needs a forcing whose angular frequency is a parameter/);

  await page.selectOption("#gallery", "duffing.routh");
  await settled(page);
  const points = await specialPoints(page);
  assert.deepEqual(points.map(({ kind }) => kind), ["peak", "fold", "fold"]);
  // By harmonic balance with 41 harmonics.
  assertNear(points.flatMap(({ numbers }) => numbers),
    [1.2686906, 2.8771123, 1.269602, 2.8715748, 1.1157003, 1.0850358], 1e-5);
  assert.ok(await page.locator("#response path[stroke-dasharray]").count() > 0);
  const { width, font } = await page.evaluate(() => ({
    width: document.documentElement.scrollWidth,
    font: Math.min(...[...document.querySelectorAll("#response text")]
      .map((label) => {
        // The vertical axis's name is turned.
        const { a, b } = label.getScreenCTM();
        return parseFloat(getComputedStyle(label).fontSize) * Math.hypot(a, b);
      })),
  }));
  assert.ok(width === 390 && font >= 12 && font < 20, `${width} px, with letters of ${font} px`);

  await field(page, "k3").fill("0");
  await settled(page);
  // A linear peak is at ω² = 1 − c²/2, with the amplitude F/(c √(1 − c²/4)).
  assertNear((await specialPoints(page)).flatMap(({ numbers }) => numbers),
    [Math.sqrt(1 - 0.05 ** 2 / 2), 0.18 / 0.05 / Math.sqrt(1 - 0.05 ** 2 / 4)], 1e-5);
  assert.match(await page.innerText("#response"), /none is unstable/);
});
