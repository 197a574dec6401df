// The worker, the animations, and what the library refuses.

import assert from "node:assert/strict";
import { assertNear, downloaded } from "../web/browser.mjs";
import { numberIn, open, openFile, oscillator, pageTest, paste, settled } from "./support.mjs";

/** Its 1.4 million periods take minutes. */
const endless = oscillator.replace("k = 20 in [1, 100]", "k = 1e14");

pageTest("a long run shows its progress, can be stopped, and gives way to an edit", async (page) => {
  await open(page, oscillator);
  await paste(page, endless);
  await page.waitForSelector("#share[value]");
  assert.ok(await page.isDisabled("#download"));
  await page.click("#stop");
  assert.match(await page.textContent("#out-of-date"), /out of date. The run was stopped/);
  assert.ok(await page.isHidden("#progress"));

  await page.click("#run");
  await page.waitForSelector("#stop");
  await paste(page, oscillator);
  await settled(page);
  assert.equal(await page.textContent("#out-of-date"), "");
  assert.ok(await page.isEnabled("#download"));
});

pageTest("a crash of the worker costs only the one answer", async (page) => {
  await page.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (request) {
      postMessage.call(this, request.question === "conserved" ? null : request);
    };
  });
  await open(page, oscillator);
  assert.match(await page.textContent("#conserved .refusal"), /crashed/);
  assert.equal(await page.textContent("#verdict strong"), "stable");
});

pageTest("each panel that is refused says why, and the others still show", async (page) => {
  await open(page, "coordinate x, y\ngravity([0, -10])\nparticle(2, [x, y])\nstart x' = 3\n");
  assert.match(await page.textContent("#modes .refusal"), /^There are no modes: .*equilibrium/);
  assert.match(await page.textContent("#verdict .refusal"), /^There is no verdict: /);
  assert.doesNotMatch(await page.innerText("#results"), /::|start\.q|guess|condense/);
  assert.deepEqual(await page.locator("#conserved td").allTextContents(), ["momentum of x", "6", "energy", "9"]);
  assert.ok(await page.isVisible("#picture svg"));

  await paste(page, "coordinate x = 1\nlagrangian(x'^2/2 + x^4/2)\nstart x' = 1\n"); // x = 1/(1 - t)
  await settled(page);
  assert.match(await page.textContent("#plots > div > .refusal"), /shown only up to t = (0\.99|1) s/);
  assert.match(await page.innerText("#picture"), /nothing to draw/);

  await paste(page, `${oscillator}step 1e-9\n`);
  await settled(page);
  assert.match(await page.textContent("#plots > .refusal"), /lengthen the step/);
  assert.ok(await page.isDisabled("#download"));
  assert.equal(await page.textContent("#verdict strong"), "stable");
});

pageTest("equations that are too long to typeset can be downloaded", async (page) => {
  const terms = Array.from({ length: 600 }, (_, i) => `cos(${i + 1}*x)`).join(" + ");
  await open(page);
  await openFile(page, "long.routh", `coordinate x\nlagrangian(x'^2/2 + ${terms})\nduration 0.01\nstep 0.01\n`);
  await settled(page);
  assert.match(await page.textContent("#equations"), /too long to typeset/);
  const { name, text } = await downloaded(page, "#download-latex");
  assert.deepEqual([name, text.match(/\\sin/g).length], ["long.tex", 600]);
});

pageTest("the mechanism follows the player, and the modes swing", { reducedMotion: "no-preference" }, async (page) => {
  await open(page, oscillator);
  await page.waitForFunction(() => document.getElementById("time").valueAsNumber > 0.05);
  /** The middle of the last shape, which is the mass. */
  const massAt = async (time) => {
    await page.fill("#time", String(time));
    const { x, width } = await page.locator("#picture path").last().boundingBox();
    return x + width / 2;
  };
  const [first, middle, last] = [await massAt(0), await massAt(0.5), await massAt(2)];
  assertNear([(middle - first) / (last - first)], [(Math.cos(1) - 1) / (Math.cos(4) - 1)], 0.01);
  assert.equal(await page.textContent("#play"), "Play");
  assertNear([numberIn(await page.textContent("#coordinates .u-series:last-child .u-value"))], [Math.cos(4)], 1e-5);

  await page.locator(".mode svg").scrollIntoViewIfNeeded();
  const mass = await page.locator(".mode path").last().elementHandle();
  const { x } = await mass.boundingBox();
  await page.waitForFunction(([path, before]) => Math.abs(path.getBoundingClientRect().x - before) > 5, [mass, x]);
  await page.uncheck("#swing");
  assert.ok(await page.$eval(".mode svg", (svg) => svg.animationsPaused()));
});
