// Each model of the gallery, against the native program.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { downloaded } from "../web/browser.mjs";
import { csvRows, models, numberIn, open, pageTest, settled } from "./support.mjs";

/** The lines of the program's CSV, each as its cells; nothing if it refuses. */
function native(command, path) {
  const { status, stdout, stderr, error } =
    spawnSync(process.env.ROUTH_PROGRAM, [command, models + path, "--csv", "-"], { encoding: "utf8", maxBuffer: 1e9 });
  assert.ok(status === 0 || status === 1, error ?? stderr);
  return status === 0 ? stdout.trim().split("\n").map((line) => line.split(",")) : undefined;
}

/** The page shows six digits. */
function assertShown(shown, wanted) {
  assert.equal(shown.length, wanted.length);
  shown.forEach((value, i) =>
    assert.ok(Math.abs(value - wanted[i]) <= 5.1e-6 * Math.abs(wanted[i]) + 1e-12, `${shown} is not ${wanted}`));
}

// The two builds round differently, which can change an adaptive step. So the motions agree to the method's accuracy,
// and not to the bit.
async function compareMotion(page, path) {
  const [header, ...wanted] = native("simulate", path);
  const { name, text } = await downloaded(page, "#download");
  const rows = csvRows(text);
  assert.equal(name, `${basename(path, ".routh")}.csv`);
  assert.equal(text.slice(0, text.indexOf("\n")), header.join(","));
  assert.equal(rows.length, wanted.length);
  header.forEach((column, k) => {
    const size = Math.max(...wanted.map((row) => Math.abs(row[k])));
    const gap = Math.max(...wanted.map((row, i) => Math.abs(row[k] - rows[i][k])));
    assert.ok(gap <= 1e-8 * size + 1e-10, `${column} differs by ${gap} of ${size}`);
  });
}

async function compareAnalyses(page, path) {
  const modes = native("modes", path)?.slice(1);
  const captions = await page.locator(".mode figcaption").allTextContents();
  assert.equal(await page.isVisible("#modes .refusal"), !modes);
  assertShown(captions.map((caption) => Number(caption.match(/([\d.e−]+) Hz/)?.[1].replace("−", "-") ?? 0)),
    modes?.map((row) => Number(row[1])) ?? []);

  const conserved = await page.locator("#conserved td:last-child").allTextContents();
  assertShown(conserved.map(numberIn), native("symmetries", path).slice(1).map((row) => Number(row.at(-1))));

  const verdict = native("stability", path)?.slice(1).map(([word]) => word.replaceAll('"', "")) ?? [];
  const shown = await page.locator("#verdict strong").allTextContents();
  assert.deepEqual(shown.map((words) => words.replace(" (not conclusive)", "")), verdict);
}

pageTest("each model of the gallery has the native program's numbers, and typeset equations", async (page) => {
  assert.ok(process.env.ROUTH_PROGRAM, "ROUTH_PROGRAM must be the path of the program routh");
  const paths = readdirSync(models, { recursive: true }).filter((path) => path.endsWith(".routh"));
  await open(page);
  const offered = await page.$$eval("#gallery optgroup option", (options) => options.map(({ value }) => value));
  assert.deepEqual(offered.toSorted(), paths.toSorted());

  const faults = [];
  for (const path of paths) {
    await page.selectOption("#gallery", path);
    await settled(page);
    try {
      assert.equal(await page.textContent("#remarks"), "");
      assert.equal(await page.locator(".katex-error, #picture .refusal:visible, #sliders :disabled").count(), 0);
      assert.ok(await page.locator(".equation .katex").count() > 0);
      await compareMotion(page, path);
      await compareAnalyses(page, path);
    } catch (error) {
      faults.push(`${path}: ${error.message}`);
    }
  }
  assert.deepEqual(faults, []);
});
