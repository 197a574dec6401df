// Typed numbers, their messages, and the results while the form is invalid.

import assert from "node:assert/strict";
import { assertNear, downloaded } from "../web/browser.mjs";
import { csvRows, open, pageTest, pictures, references, results, retype } from "./support.mjs";

pageTest("fractions, pi, degrees and the page's own minus are read", { locale: "de-DE" }, async (page) => {
  await open(page);
  for (const [id, text] of [["a", "1/2"], ["phi", "pi/2"], ["x1", "−2"], ["x2", "1e-3"]]) await retype(page, id, text);
  assert.match(await page.innerText("#equations"), /x2″ \+ 4 φ″ = 0/); // (2M + 6m) a² is 4.
  assert.deepEqual(csvRows((await downloaded(page, "#download")).text)[0], [0, -2, 0.001, Math.PI / 2, 0, 0, 0]);
  await retype(page, "phi", "30 deg");
  assertNear([csvRows((await downloaded(page, "#download")).text)[0][3]], [Math.PI / 6], 1e-15);
});

pageTest("a bad value is named at its field in the page's own words, and the page recovers", async (page) => {
  await open(page);
  const good = await results(page);
  for (const [id, text, message] of [
    ["g", "9,81", "Write a decimal point, not a comma: 9.81"],
    ["x1", "", "Enter a number."],
    ["m", "-1", "m must be above 0."],
    ["k2", "-1", "k2 must be 0 or more."],
    ["duration", "1e9", "time must be above 0 and at most 200 s."],
    ["M", "1e-20", "M is too small beside the other values: the motion cannot be computed."],
    ["a", "1e200", "a is too large beside the other values: the motion cannot be computed."],
    ["x1", "1e200", "x1(0) is too large beside the other values: the motion cannot be computed."],
  ]) {
    const before = await page.inputValue(`#${id}`);
    await retype(page, id, text);
    assert.deepEqual(await page.locator(".error:not(:empty)").allTextContents(), [message]);
    assert.equal(await page.getAttribute(`#${id}`, "aria-invalid"), "true");
    assert.deepEqual(await results(page), good);
    await retype(page, id, before);
    assert.equal(await page.locator(".error:not(:empty), [aria-invalid=true], .out-of-date").count(), 0);
  }
});

pageTest("a value that is too small beside another is mended by changing either", async (page) => {
  await open(page);
  await retype(page, "M", "1e-20");
  await retype(page, "m", "1e-20");
  assert.equal(await page.locator(".error:not(:empty), .out-of-date").count(), 0);
  assert.match(await page.innerText("#equations"), /^4e−20 x1″/m);
});

pageTest("deleting a number brings back the run from before the edit, at its time", async (page) => {
  await open(page);
  await page.fill("#time", "15");
  const backspaceAll = async (id) => {
    const before = await pictures(page);
    await page.press(`#${id}`, "End");
    await page.keyboard.press("Backspace");
    assert.notEqual((await pictures(page))[0], before[0], "a valid number is run at once");
    await page.keyboard.press("Backspace");
    assert.ok((await pictures(page)).every((picture, i) => picture === before[i]), `the picture from before ${id}`);
  };
  await backspaceAll("duration");
  await page.keyboard.type("20");
  await backspaceAll("k1");
  await page.keyboard.type("40");
  await backspaceAll("k1");
  assertNear((await results(page)).slice(0, 2), references[23].hertz.slice(1), 6e-7);
  await page.waitForFunction(() => location.hash.includes("&k1=40&"));
});

pageTest("while a field is invalid the results are marked, and are not handed out", async (page) => {
  await open(page);
  const good = await results(page);
  await retype(page, "duration", "");
  await retype(page, "M", "15");
  assert.deepEqual(await results(page), good);
  assert.equal(await page.innerText("#out-of-date"), "The results are out of date. Correct time.");
  assert.ok(await page.$eval("#numbers", (numbers) => getComputedStyle(numbers).opacity < 0.7));
  assert.ok(await page.isDisabled("#download") && await page.isDisabled("#copy-link"));

  await retype(page, "duration", "20");
  assert.ok(await page.isHidden("#out-of-date"));
  assertNear(csvRows((await downloaded(page, "#download")).text).at(-1), [20, ...references[15].at20], 1e-11);
});

pageTest("an error does not look like the focus", async (page) => {
  const look = (id) => page.$eval(`#${id}`, (input) => {
    const { outlineStyle, backgroundColor } = getComputedStyle(input);
    return { hasRing: outlineStyle !== "none", backgroundColor };
  });
  await open(page);
  await retype(page, "k1", "x");
  assert.ok((await look("k1")).hasRing);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  const [invalid, focused] = [await look("k1"), await look("k2")];
  assert.deepEqual([invalid.hasRing, focused.hasRing], [false, true]);
  assert.notEqual(invalid.backgroundColor, focused.backgroundColor);
});
