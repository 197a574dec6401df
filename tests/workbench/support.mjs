import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { drawn, pageTests } from "../web/browser.mjs";

export const url = new URL("../../build/workbench/index.html", import.meta.url).href;
export const models = fileURLToPath(new URL("../../examples/models/", import.meta.url));
export const cart = readFileSync(`${models}cart.routh`, "utf8");

/** x = cos(2 t), at 1/π Hz. */
export const oscillator = `# A mass on a spring
parameter m = 5
parameter k = 20 in [1, 100]
coordinate x = 1
particle(m, [x, 0])
spring(k, x)
duration 2
`;

const testWithOptions = pageTests(url);

/** As pageTests gives, but nothing plays by itself unless the options ask for it. */
export function pageTest(name, ...rest) {
  const [body, options] = rest.toReversed();
  testWithOptions(name, { reducedMotion: "reduce", ...options }, body);
}

/** Waits until each panel has its answer about the present text. */
export async function settled(page) {
  const isSettled = () => document.querySelectorAll('section[aria-busy="false"]').length === 7;
  await page.waitForFunction(isSettled, null, { polling: 20, timeout: 120_000 });
  await drawn(page);
}

/** Opens the page, and then a text in it. */
export async function open(page, text) {
  await page.goto(url);
  await page.waitForSelector("#gallery option[value$=routh]", { state: "attached" });
  if (text) await openFile(page, "model.routh", text);
  await settled(page);
}

/** Returns once the page has read the file, which empties its input. */
export async function openFile(page, name, content) {
  await page.setInputFiles("#file", { name, mimeType: "text/plain", buffer: Buffer.from(content) });
  await page.waitForFunction(() => document.getElementById("file").value === "");
}

export const textOf = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");

/** Replaces all of the editor's text, as a paste does. */
export async function paste(page, text) {
  await page.focus(".cm-content");
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

/** A parameter's field, or its "-slider" or "-error". */
export const field = (page, name, part = "") => page.locator(`[id="parameter:${name}${part}"]`);

/** The plots' pixels, and the mechanism's SVG. */
export async function pictures(page) {
  await drawn(page);
  const plots = await page.$$eval("canvas", (canvases) => canvases.map((canvas) => canvas.toDataURL()));
  return [...plots, await page.innerHTML("#picture .drawing")];
}

export function csvRows(text) {
  return text.trim().split("\n").slice(1).map((line) => line.split(",").map(Number));
}

export const numberIn = (words) => Number(words.replaceAll("−", "-").match(/-?[\d.]+(e-?\d+)?/)[0]);
