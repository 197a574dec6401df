// The numbers, the table, the CSV and the animation.

import assert from "node:assert/strict";
import { assertNear, downloaded } from "../web/browser.mjs";
import { csvRows, open, pageTest, references, results } from "./support.mjs";

const [paper, velocityFixed, , corrected] = references;

pageTest("the six cases show the reference values, under each choice of signs", async (page) => {
  await open(page);
  assert.equal(references.length, 24);
  for (const { number, variant, force, hertz, minimum, maximum } of references) {
    if (variant === "paper") await page.click(`#cases button:nth-of-type(${number})`);
    await page.setChecked("#velocity_fixed", ["velocity_fixed", "corrected"].includes(variant));
    await page.setChecked("#gravity_fixed", ["gravity_fixed", "corrected"].includes(variant));
    const statics = [force[0] / (number === 6 ? 40 : 20), force[1] / (number === 5 ? 5 : 15)];
    const extremes = minimum.flatMap((low, i) => [low, maximum[i]]);
    assertNear(await results(page), [hertz[1], hertz[2], ...statics, ...extremes], 6e-7);
  }
});

pageTest("the equations, the table and the CSV are those of case 1", async (page) => {
  await open(page);
  assert.deepEqual(await page.locator("#equations p").allInnerTexts(),
    ["8 x1″ + x2″ + 20 x1 = 78.48", "x1″ + x2″ + 2 φ″ + 15 x2 = 9.81", "2 x2″ + 16 φ″ = 0"]);
  await page.click("summary");
  await page.waitForSelector("#table td");
  const cells = await page.locator("#table tr:nth-child(12) td").allTextContents();
  assertNear(cells.map(Number), [1, ...corrected.at1], 6e-7);
  const { name, text } = await downloaded(page, "#download");
  assert.equal(name, "pulley_corrected.csv");
  assert.ok(text.startsWith("t,x1,x2,phi,x1_rate,x2_rate,phi_rate\n"));
  assert.equal(csvRows(text).length, 201);
  assertNear(csvRows(text).at(-1), [20, ...corrected.at20], 1e-11);
});

pageTest("with two models, the legends, the tables and the CSV name each", async (page) => {
  await open(page);
  await page.check("#other");
  assertNear((await results(page, 3)).slice(0, 2), paper.hertz.slice(1), 6e-7);
  assert.deepEqual(await page.locator("#stretches .u-label").allTextContents(),
    ["t", "x1, corrected", "x2, corrected", "x1, paper", "x2, paper"]);

  await page.uncheck("#gravity_fixed");
  for (const label of await page.locator(".u-series:not(:first-child) .u-label").allTextContents()) {
    assert.match(label, /, (velocity fixed|corrected)$/);
  }
  assert.deepEqual(await page.locator("#results th").allTextContents(), ["", "velocity fixed", "corrected"]);
  await page.click("summary");
  await page.waitForSelector("#table td");
  const headings = await page.locator("#table th").allTextContents();
  assert.deepEqual([headings[1], headings[7]], ["x1 (m), velocity fixed", "x1 (m), corrected"]);
  const { name, text } = await downloaded(page, "#download");
  assert.equal(name, "pulley_velocity_fixed_and_corrected.csv");
  assert.match(text, /^t,x1_velocity_fixed,(\w+_velocity_fixed,){5}x1_corrected(,\w+_corrected){5}\n/);
  assertNear(csvRows(text).at(-1), [20, ...velocityFixed.at20, ...corrected.at20], 1e-11);

  await page.$eval("#details .scroll", (box) => box.scrollTo(0, 2000));
  const [box, heading] = await Promise.all(["#details .scroll", "#table th"].map((selector) =>
    page.locator(selector).first().boundingBox()));
  assertNear([heading.y], [box.y], 1);
});

pageTest("the animation plays, follows its slider and the plots, and turns the right way", async (page) => {
  await open(page);
  await page.mouse.move(0, 0);
  await page.fill("#time", "1");
  assert.equal(await page.locator(".now").first().evaluate((mark) => mark.style.left), "5%");
  const legend = await page.locator("#stretches .u-value").allTextContents();
  assertNear(legend.map(Number), [1, ...corrected.at1.slice(0, 2)], 6e-5);
  // The spoke begins pointing right. SVG's y is down, so a negative φ lowers its end.
  const wheel = await page.locator('#picture path[stroke="#0072b2"]').first().getAttribute("d");
  const [x, y, rimX, rimY] = wheel.split("M").at(-1).split(" ").map(Number);
  assertNear([Math.atan2(y - rimY, rimX - x)], [corrected.at1[2]], 0.005);
  await page.click("#play");
  await page.waitForFunction(() => document.getElementById("time").valueAsNumber > 1.1);
  await page.click("#rotation .u-over");
  assert.equal(await page.textContent("#play"), "Play");
  assertNear([Number(await page.inputValue("#time"))], [10], 0.1);
});
