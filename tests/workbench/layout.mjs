// What the page looks like, on a phone and on a desktop.

import assert from "node:assert/strict";
import { drawn, phone } from "../web/browser.mjs";
import { field, open, pageTest, pictures, settled } from "./support.mjs";

pageTest("on a phone a slider's effect is in view, and nothing is too small or too wide", phone, async (page) => {
  await open(page);
  const before = await pictures(page);
  const slider = await field(page, "k", "-slider").boundingBox();
  await page.touchscreen.tap(slider.x + 0.9 * slider.width, slider.y + slider.height / 2);
  await settled(page);
  assert.notEqual((await pictures(page))[0], before[0]);
  const [plot, dock] = [await page.locator("#coordinates").boundingBox(), await page.locator("#dock").boundingBox()];
  assert.ok(slider.height >= 44 && plot.y >= 0 && plot.y + plot.height <= dock.y);

  const { width, clipped, fonts } = await page.evaluate(() => ({
    width: document.documentElement.scrollWidth,
    clipped: [...document.querySelectorAll(".equation, .scroll, .bars")]
      .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.textContent),
    fonts: [...document.querySelectorAll("#picture text")]
      .map((label) => parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a),
  }));
  assert.deepEqual([width, clipped], [390, []]);
  assert.ok(fonts.length > 0 && Math.min(...fonts) >= 12, `${fonts}`);
});

pageTest("a small pulley, or one that sinks far, is still seen; one without mass gets plain words", async (page) => {
  await open(page);
  await page.selectOption("#gallery", "pulley.routh");
  /** The width of the wheel, which is the largest round shape. */
  const wheelWidth = () => page.$$eval("#picture path", (paths) => Math.max(...paths
    .filter((path) => /[ac]/i.test(path.getAttribute("d")))
    .map((path) => path.getBoundingClientRect()).map(({ width, height }) => Math.min(width, height))));
  for (const [name, value, usual] of [["a", "0.1", "1"], ["k1", "1", "20"]]) {
    await field(page, name).fill(value);
    await settled(page);
    const followed = await wheelWidth();
    await page.uncheck("#follow");
    assert.ok(followed >= 40 && followed > await wheelWidth(), `${followed} px`);
    await page.check("#follow");
    await field(page, name).fill(usual);
  }
  await field(page, "M").fill("1e-20");
  await settled(page);
  assert.match(await page.textContent("#plots > .refusal"), /^There is no motion: the mass matrix is singular.*y1/);
  assert.doesNotMatch(await page.innerText("#results"), /condense|start\.q/);
});

pageTest("the plots keep still under the pointer, and an error does not look like the focus", async (page) => {
  await open(page);
  const places = () => page.$$eval(".plot, #equations", (all) => all.map((box) => box.getBoundingClientRect().y));
  const before = await places();
  const { x, y, width } = await page.locator("#coordinates .u-over").boundingBox();
  for (const share of [0.01, 0.3, 0.6, 0.99]) {
    await page.mouse.move(x + share * width, y + 1);
    await drawn(page);
    assert.deepEqual(await places(), before);
  }

  const look = (name) => field(page, name).evaluate((input) => {
    const { outlineStyle, backgroundColor } = getComputedStyle(input);
    return { outlineStyle, backgroundColor };
  });
  await field(page, "l").fill("");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  const [invalid, focused] = [await look("l"), await look("k")];
  assert.notEqual(invalid.outlineStyle, focused.outlineStyle);
  assert.notEqual(invalid.backgroundColor, focused.backgroundColor);
});
