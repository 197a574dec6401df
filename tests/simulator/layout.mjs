// What the page looks like, on a desktop and on a phone.

import assert from "node:assert/strict";
import { assertNear, desktop, drawn, phone } from "../web/browser.mjs";
import { open, pageTest, pictures } from "./support.mjs";

const boxes = (page, selector) => page.$$eval(selector, (found) =>
  found.map((each) => ({ ...each.getBoundingClientRect().toJSON(), text: each.textContent })));

/** Makes each canvas remember, in `labels`, the box of each text that it has drawn since it was cleared. */
function recordLabels() {
  const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...place) {
    this.canvas.labels = [];
    clearRect.apply(this, place);
  };
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    const size = this.measureText(text);
    this.canvas.labels.push({
      text, left: x - size.actualBoundingBoxLeft, right: x + size.actualBoundingBoxRight,
      top: y - size.actualBoundingBoxAscent, bottom: y + size.actualBoundingBoxDescent,
    });
    fillText.call(this, text, x, y);
  };
}

function assertApart(found) {
  found.forEach((a, i) => found.slice(0, i).forEach((b) => assert.ok(
    a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top, `${a.text} covers ${b.text}`)));
}

for (const device of [desktop, phone]) {
  pageTest(`at ${device.viewport.width} px the axes' numbers are whole, distinct and apart`, device, async (page) => {
    await page.addInitScript(recordLabels);
    await open(page);
    for (const values of [{ m: "0.1", k2: "100" }, { phi: "-1e6" }, { x1: "-3e21", duration: "1e-5" }]) {
      for (const [id, text] of Object.entries(values)) await page.fill(`#${id}`, text);
      await drawn(page);
      const plots = await page.$$eval("canvas", (all) => all.map(({ labels, width }) => ({ labels, width })));
      assert.equal(plots.length, 3);
      for (const { labels, width } of plots) {
        const upright = labels.filter(({ right }) => right < 58).map(({ text }) => text);
        assert.ok(upright.length >= 2 && new Set(upright).size === upright.length, String(upright));
        for (const { text, left, right, top } of labels) assert.ok(left >= 0 && right <= width && top >= 0, text);
        assertApart(labels);
      }
    }
  });
}

pageTest("the plots tell their values under the pointer, and nothing moves meanwhile", async (page) => {
  await open(page);
  await page.fill("#m", "0.1");
  await page.fill("#k2", "100");
  await page.check("#other");
  await drawn(page);
  const places = async () => (await boxes(page, "canvas, .u-series")).map(({ left, top }) => [left, top]);
  const still = await places();
  const [{ left, top, width }] = await boxes(page, "#rotation .u-over");
  for (const share of [0.01, 0.16, 0.33, 0.5, 0.81, 0.99]) {
    await page.mouse.move(left + share * width, top + 2);
    await drawn(page);
    assertNear([Number(await page.textContent("#energy .u-value"))], [20 * share], 0.1);
    assert.deepEqual(await places(), still);
  }
});

pageTest("the pulley is recognisable whatever its size and travel", phone, async (page) => {
  for (const [id, text, isEnlarged] of [["a", "1", false], ["a", "0.1", true], ["k1", "1", true], ["k1", "0", true]]) {
    await open(page);
    await page.fill(`#${id}`, text);
    assert.equal(await page.isVisible("#enlarged"), isEnlarged);
    const sides = new Set();
    for (const time of ["0", "2.5", "9", "20"]) {
      await page.fill("#time", time);
      const [wheel] = await boxes(page, '#picture path[stroke="#0072b2"]');
      assert.ok(wheel.width >= 60, `a wheel of ${wheel.width} px`);
      const labels = await boxes(page, "#picture text");
      assert.deepEqual(labels.map((label) => label.text).sort(), ["2m", "M", "k1", "k2", "m"]);
      const masses = await boxes(page, '#picture path[fill="#d55e00"]');
      assert.equal(masses.length, 2);
      assertApart([...labels, ...masses]);
      sides.add(String(labels.map(({ left }) => Math.round(left))));
    }
    assert.equal(sides.size, 1, "the labels keep their sides");
  }
});

pageTest("on a phone each slider fits a finger, and changes a plot that is on the screen", phone, async (page) => {
  await open(page);
  const sliders = await page.locator("#fields [type=range]").all();
  assert.equal(sliders.length, 10);
  for (const slider of sliders) {
    const before = await pictures(page);
    const { width, height } = await slider.boundingBox();
    assert.ok(height >= 44);
    await slider.tap({ position: { x: 0.8 * width, y: height / 2 } });
    const after = await pictures(page);
    const isSeen = (await boxes(page, "canvas")).map(({ top, bottom }) => top >= 0 && bottom <= phone.viewport.height);
    assert.ok(isSeen.some((seen, i) => seen && after[i] !== before[i]), await slider.getAttribute("id"));
  }
});

pageTest("on a phone no number is clipped or broken, and no text is under 12 px", phone, async (page) => {
  await open(page);
  await page.check("#other");
  for (const [id, text] of Object.entries({ M: "16.7654", m: "3.21987", a: "1.2345", k1: "1e-4", k2: "98.7654" })) {
    await page.fill(`#${id}`, text);
  }
  await drawn(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), phone.viewport.width);
  for (const { left, right, height } of await boxes(page, "#equations span, #results td:not(:first-child)")) {
    assert.ok(left >= 0 && right <= phone.viewport.width && height > 0);
  }
  assert.ok(await page.$$eval("#equations span", (terms) => terms.every((term) => term.getClientRects().length === 1)));
  const sizes = await page.$$eval("body :not(script)", (all) => all.map((each) =>
    parseFloat(getComputedStyle(each).fontSize) * (each instanceof SVGTextElement ? each.getScreenCTM().a : 1)));
  assert.ok(Math.min(...sizes) >= 12, `${Math.min(...sizes)} px`);
});
