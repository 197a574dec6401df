import { readFileSync } from "node:fs";
import { drawn, pageTests } from "../web/browser.mjs";

export const url = new URL("../../build/simulator/index.html", import.meta.url).href;
export const pageTest = pageTests(url, { sharesProfiles: true });

// The library's own reference values, whose braces are nearly JSON. Each case has four variants, the corrected last.
const header = readFileSync(new URL("../models/pulley_reference.hpp", import.meta.url), "utf8");
export const references = JSON.parse(
  header.match(/pulley_references\{(\{.*\})\};/s)[1].replaceAll("{", "[").replaceAll("}", "]").replace(/,\s*\]/g, "]"),
).map(([number, variant, , force, hertz, at1, at20, , minimum, maximum]) =>
  ({ number, variant, force, hertz, at1, at20, minimum, maximum }));

/** Opens the page; if it is open already, only the fragment changes. */
export async function open(page, fragment = "") {
  await page.goto(fragment ? `${url}#${fragment}` : url);
  await page.waitForSelector("#M");
  await drawn(page);
}

export async function results(page, column = 2) {
  return (await page.locator(`#results td:nth-child(${column})`).allTextContents()).map(Number);
}

/** The plots' pixels, and the mechanism's SVG. */
export async function pictures(page) {
  await drawn(page);
  const plots = await page.$$eval("canvas", (canvases) => canvases.map((canvas) => canvas.toDataURL()));
  return [...plots, await page.innerHTML("#picture")];
}

/** Types over a field's text, key by key. */
export async function retype(page, id, text) {
  await page.locator(`#${id}`).selectText();
  await (text ? page.keyboard.type(text) : page.keyboard.press("Backspace"));
}

export function csvRows(text) {
  return text.trim().split("\n").slice(1).map((line) => line.split(",").map(Number));
}
