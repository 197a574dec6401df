// Whole links open their run, and damaged ones open none.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readLink } from "../../examples/simulator/link.js";
import { assertNear, downloaded } from "../web/browser.mjs";
import { csvRows, open, pageTest, references, results, retype, url } from "./support.mjs";

// Links that version 0.1 wrote, each with the last row of the CSV that it gave. They must always open.
const stored = [
  ["M=5&m=1&a=1&k1=40&k2=15&g=9.81&x1=0&x2=0&phi=0&duration=20&velocity_fixed=false&gravity_fixed=false&other=false",
    [20, ...references[20].at20]],
  ["M=7.3&m=0.35&a=0.25&k1=42&k2=7.5&g=1.62&x1=-2&x2=1e-7&phi=1.5707963267948966&duration=12.5" +
    "&velocity_fixed=true&gravity_fixed=false&other=true",
  [12.5, 1.1639831808105818, 0.8427638594526511, 1.4294946186231947, 1.390369696416229, 1.9302743500097739,
    -0.3236388131752914]],
  ["M=1e%2B21&m=2e%2B21&a=1&k1=3e%2B22&k2=1e%2B22&g=9.81&x1=0&x2=0&phi=0&duration=20" +
    "&velocity_fixed=true&gravity_fixed=false&other=false",
  [20, -1.0242230943504678, -0.7880292891663052, 0.22515122547608718, 3.0617397591011977, 4.2886749807663636,
    -1.2253357087903893]],
];
const [[whole]] = stored;

/** The address, after the page has had its chance to rewrite it: timers run in order, and the page's is shorter. */
const settledAddress = (page) =>
  page.evaluate(() => new Promise((resolve) => setTimeout(() => resolve(location.href), 200)));

pageTest("stored links give their runs, and are written back unchanged", async (page) => {
  for (const [fragment, lastRow] of stored) {
    await open(page, fragment);
    assertNear(csvRows((await downloaded(page, "#download")).text).at(-1).slice(0, 7), lastRow, 1e-11);
    assert.equal(await settledAddress(page), `${url}#${fragment}`);
  }
});

pageTest("a slider changes the link, which is copied and brings the run back",
  { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
    await open(page, whole);
    await page.press("#k1-slider", "ArrowRight");
    const changed = await results(page);
    const link = `${url}#${whole.replace("k1=40", "k1=41")}`;
    await page.click("#copy-link");
    await page.getByText("Copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), link);
    assert.equal(await settledAddress(page), link);
    await page.reload();
    await page.waitForSelector("#picture svg");
    assert.deepEqual(await results(page), changed);
  });

test("a link is damaged wherever it is cut, and no value that was cut is kept", () => {
  for (const [fragment] of stored) {
    const settings = readLink(fragment).found;
    for (let length = 1; length < fragment.length; ++length) {
      const { found, damage } = readLink(fragment.slice(0, length));
      assert.ok(damage, fragment.slice(0, length));
      assert.deepEqual({ ...settings, ...found }, settings);
    }
  }
});

pageTest("a damaged link says so, runs nothing, and stays in the address", async (page) => {
  for (const [fragment, reason] of [
    [whole.slice(0, whole.indexOf("0&k2")), "it is cut short after “k1=4”"],
    [whole.slice(0, -2), "“other=fal” cannot be read"],
    [whole.replaceAll("&", "&amp;"), "it has “&amp;” in place of “&”"],
    [whole.replace("k1", "kl"), "“kl=40” is no setting of this page"],
    [whole.replace("k2=15", "k2=1x5"), "“k2=1x5” cannot be read"],
    [whole.replace("k2=15", "k2="), "“k2=” cannot be read"],
    [whole.replace("k2=15", "k2=0x10"), "“k2=0x10” cannot be read"],
    [whole.replace("&g=9.81", ""), "it lacks g"],
    [`${whole}&k1=4`, "it sets k1 more than once"],
    [`${whole}.`, "“other=false.” cannot be read"],
    [`${whole}&`, "it has a stray “&”"],
    ["%", "“%” is no setting of this page"],
  ]) {
    await open(page, fragment);
    assert.equal(await page.innerText("#link-notice strong"), `This link is damaged: ${reason}.`);
    assert.equal(await page.locator("canvas:visible, #picture:visible, #download:visible, summary:visible").count(), 0);
    assert.deepEqual(await results(page), []);
    assert.equal(await settledAddress(page), `${url}#${fragment}`);
  }
});

pageTest("what could be read of a damaged link is run on request, and a whole link clears the notice", async (page) => {
  await open(page, whole);
  await open(page, whole.replace("k2=15", "k2=1x5"));
  assert.deepEqual(await results(page), []);
  assert.match(await page.innerText("#link-notice"), /the usual ones for k2\./);
  await page.getByText("Run these settings").click();
  assertNear((await results(page)).slice(0, 2), references[20].hertz.slice(1), 6e-7);
  assert.equal(await settledAddress(page), `${url}#${whole}`);

  await open(page, `${whole})`);
  await open(page, stored[1][0]);
  assert.ok(await page.isHidden("#link-notice") && await page.isVisible("#picture svg"));
});

pageTest("a link with a value that the model refuses has no results until that is corrected", async (page) => {
  const fragment = whole.replace("m=1", "m=-1");
  await open(page, fragment);
  assert.equal(await page.innerText("#problem"), "There are no results yet. Correct m.");
  assert.deepEqual(await results(page), []);
  assert.equal(await settledAddress(page), `${url}#${fragment}`);
  await retype(page, "m", "1");
  assertNear((await results(page)).slice(0, 2), references[20].hertz.slice(1), 6e-7);
});
