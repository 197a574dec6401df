// Measures the pages that the example programs write for --html. ROUTH_EXAMPLES is the folder of the built programs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";

import { pageTests, phone } from "./browser.mjs";
import { faultsOfText } from "./measure_report.mjs";

assert.ok(process.env.ROUTH_EXAMPLES, "set ROUTH_EXAMPLES to the folder of the built example programs");
const pageTest = pageTests("about:blank");
const folder = mkdtempSync(join(tmpdir(), "routh-reports-"));
after(() => rmSync(folder, { recursive: true }));

// Long names, and an answer of 1e9 that changes only in its last digits.
const names = ["the sideways sway of the topmost floor of the north wing as measured at its corner", "W".repeat(70)];
writeFileSync(join(folder, "mass.csv"), `${names}\n1,0\n0,1\n`);
writeFileSync(join(folder, "stiffness.csv"), "1e-12,0\n0,2e-12\n");
writeFileSync(join(folder, "start.csv"), "-1e9,-1e9\n");

/** Shows the page that a command writes. */
async function open(page, command) {
  const [program, ...options] = command.split(" ");
  const file = resolve(process.env.ROUTH_EXAMPLES, program);
  execFileSync(file, [...options, "--html", "page.html"], { cwd: folder, stdio: "pipe" });
  await page.setContent(readFileSync(join(folder, "page.html"), "utf8"));
}

const pulleys = [
  "-a 0.1", "--k1 1", "-m 0.1 --k2 100", "-a 500 --variant velocity_fixed --method rk4", "--k1 0 --k2 0 --phi-rate 50",
].map((options) => `stepped_pulley --step 0.02 ${options}`);

for (const command of [
  ...pulleys,
  "bicycle",
  "flipping_body",
  "pulley_map",
  "textbook example_8_5 problem_4 problem_8_leaving problem_11",
  "linear_mechanism --mass mass.csv --stiffness stiffness.csv --start start.csv --simulate 1",
]) {
  pageTest(`${command}: the page explains itself, and is legible on a phone and a desktop`, async (page) => {
    await open(page, command);
    const headings = await page.locator("h2").allTextContents();
    for (const wanted of ["Model", "Values", "Start", "Method"]) assert.ok(headings.includes(wanted), wanted);
    assert.doesNotMatch((await page.locator("h1, figure").allTextContents()).join(" "), /[a-z0-9]_[a-z0-9]|rk4/i);
    for (const width of [390, 1400]) {
      await page.setViewportSize({ width, height: 800 });
      for (const share of [0, 0.13, 0.6]) {
        assert.deepEqual(await page.evaluate(faultsOfText, share), [], `at ${width} px`);
      }
    }
  });
}

pageTest("the pulley keeps its shape and its names, whatever the values", phone, async (page) => {
  const boxes = (selector) => page.locator(`.picture ${selector}`)
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  const areApart = (a, b) => a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
  for (const command of pulleys) {
    await open(page, command);
    for (const share of ["0", "0.07", "0.45", "1"]) {
      await page.fill("input", share);
      const [wheel] = await boxes('path[stroke="#0072b2"]');
      const parts = [wheel, ...await boxes('path[fill="#d55e00"]'), ...await boxes("text")];
      assert.ok(wheel.width >= 70, `${command}: the wheel has ${wheel.width} px`);
      assert.equal(parts.filter((part) => part.width > 0).length, 8, "the wheel, two masses and five names");
      const isClear = (part, i) => parts.slice(0, i).every((other) => areApart(part, other));
      assert.ok(parts.every(isClear), `${command}: parts overprint at ${share} of the time`);
    }
  }
});

pageTest("a table scrolls by itself, and keeps its heading", async (page) => {
  await page.setViewportSize({ width: 390, height: 200 });
  await open(page, "textbook example_8_2");
  const table = page.locator(".table");
  assert.ok(await table.evaluate((box) => { box.scrollTop = 100; return box.scrollTop; }) > 0);
  assert.equal((await page.locator("th").first().boundingBox()).y, (await table.boundingBox()).y);
  assert.deepEqual(await page.evaluate(faultsOfText, 0), []);
});
