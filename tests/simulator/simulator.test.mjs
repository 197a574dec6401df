// Drives build/simulator/index.html in Chromium: the one in CHROMIUM, or else on the path.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, afterEach, before, beforeEach, test } from "node:test";

const url = new URL("../../build/simulator/index.html", import.meta.url).href;
const { chromium } = createRequire(url)("playwright-core");

// The library's own reference values, whose braces are nearly JSON.
const header = readFileSync(new URL("../models/pulley_reference.hpp", import.meta.url), "utf8");
const references = JSON.parse(
  header.match(/pulley_references\{(\{.*\})\};/s)[1].replaceAll("{", "[").replaceAll("}", "]").replace(/,\s*\]/g, "]"),
).map(([number, variant, mass, force, hertz, at1, at20, , minimum, maximum]) =>
  ({ number, variant, mass, force, hertz, at1, at20, minimum, maximum }));

let browser, page, noise;

before(async () => {
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
});
after(() => browser.close());

beforeEach(async () => {
  noise = [];
  page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
  page.on("console", (message) => noise.push(message.text()));
  page.on("pageerror", (error) => noise.push(error.message));
  page.on("request", (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(url) || noise.push(request.url()));
  await page.goto(url);
  await page.waitForSelector("#picture svg");
});
afterEach(async () => {
  await page.close();
  assert.deepEqual(noise, [], "the console stays clean, and nothing is fetched");
});

const near = (found, wanted, tolerance) => {
  assert.equal(found.length, wanted.length);
  found.forEach((value, i) => assert.ok(Math.abs(value - wanted[i]) <= tolerance, `${found} is not ${wanted}`));
};
const results = async (column = 2) => (await page.locator(`#results td:nth-child(${column})`).allTextContents()).map(Number);
const curves = () => page.evaluate(async () => {
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  return [...document.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL());
});

test("the six cases show the reference values, under each choice of signs", async () => {
  assert.equal(references.length, 24);
  for (const { number, variant, force, hertz, minimum, maximum } of references) {
    await page.click(`#cases button:nth-of-type(${number})`);
    await page.setChecked("#velocity_fixed", ["velocity_fixed", "corrected"].includes(variant));
    await page.setChecked("#gravity_fixed", ["gravity_fixed", "corrected"].includes(variant));
    const statics = [force[0] / (number === 6 ? 40 : 20), force[1] / (number === 5 ? 5 : 15)];
    near(await results(), [hertz[1], hertz[2], ...statics, ...minimum.flatMap((low, i) => [low, maximum[i]])], 6e-7);
  }
});

test("the equations, the other model, the table and the CSV are those of case 1", async () => {
  const [paper, , , corrected] = references;
  assert.match(await page.textContent("#equations"), /8 x1″ \+ x2″ \+ 20 x1 = 78.48\n.*\n {2}2 x2″ \+ 16 φ″ = 0/);
  await page.check("#other");
  near((await results(3)).slice(0, 2), paper.hertz.slice(1), 6e-7);
  await page.click("summary");
  await page.waitForSelector("#table td");
  near((await page.locator("#table tr:nth-child(12) td").allTextContents()).map(Number), [1, ...corrected.at1], 6e-7);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const lines = readFileSync(await download.path(), "utf8").trim().split("\n");
  assert.equal(lines.length, 202);
  near(lines.at(-1).split(",").map(Number), [20, ...corrected.at20], 1e-11);
});

test("a slider, by keyboard, changes the curves and the URL, which brings them back", async () => {
  const before = await curves();
  await page.press("#k1-slider", "ArrowRight");
  assert.equal(await page.inputValue("#k1"), "21");
  (await curves()).forEach((picture, i) => assert.notEqual(picture, before[i]));
  const changed = await results();
  await page.waitForFunction(() => location.hash.includes("k1=21"));
  await page.reload();
  await page.waitForSelector("#picture svg");
  assert.deepEqual(await results(), changed);
});

test("a bad value shows the library's message, keeps the picture, and recovers", async () => {
  const good = await results();
  await page.fill("#m", "-1");
  await page.fill("#x2", "");
  assert.match(await page.textContent("#m-error"), /hanging mass m is -1/);
  assert.match(await page.textContent("#x2-error"), /nan/);
  assert.equal(await page.textContent("#M-error"), "");
  assert.deepEqual(await results(), good);
  await page.fill("#x2", "0");
  await page.fill("#m", "5");
  assert.equal(await page.textContent("#m-error"), "");
  near((await results()).slice(0, 2), references[11].hertz.slice(1), 6e-7);

  await page.goto(`${url}#duration=1e9&M=<b>`);
  await page.reload();
  await page.waitForSelector("#picture svg");
  assert.match(await page.textContent("#duration-error"), /at most 200 s/);
  assert.deepEqual(await results(), good);
});

test("the animation plays, follows its slider, and turns the right way", async () => {
  await page.fill("#time", "1");
  assert.equal(await page.locator(".now").first().evaluate((mark) => mark.style.left), "5%");
  // The spoke begins pointing right. SVG's y is down, so a negative φ lowers its end.
  const wheel = await page.locator('#picture path[stroke="#0072b2"]').first().getAttribute("d");
  const [x, y, rimX, rimY] = wheel.split("M").at(-1).split(" ").map(Number);
  near([Math.atan2(y - rimY, rimX - x)], [references[3].at1[2]], 0.005);
  await page.click("#play");
  await page.waitForFunction(() => document.getElementById("time").valueAsNumber > 1.1);
  await page.click("#play");
  assert.equal(await page.textContent("#play"), "Play");
});

test("the plots tell their values under the pointer, and all fits a phone", async () => {
  await page.hover("#stretches .u-over");
  await page.waitForFunction(() => Math.abs(document.querySelector("#energy .u-value").textContent - 10) < 0.1);
  await page.setViewportSize({ width: 360, height: 700 });
  await page.waitForFunction(() => document.documentElement.scrollWidth <= 360);
});
