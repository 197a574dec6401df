// node benchmarks/workbench.mjs: times build/workbench/index.html in Chromium, from a key that changes the cart's
// text to the frame that has the new plots and picture.

import { desktop, launchChromium } from "../tests/web/browser.mjs";

/** Resolves to the milliseconds from the next key until that frame has been painted. */
function timeNextKey() {
  window.redrawn = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const picture = document.getElementById("picture");
    const observer = new MutationObserver(() => {
      if (picture.ariaBusy === "true") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
    });
    observer.observe(picture, { attributeFilter: ["aria-busy"] });
  }, { once: true, capture: true }));
}

const browser = await launchChromium();
const page = await browser.newPage(desktop);
const settled = () => page.waitForSelector('#modes[aria-busy="false"]');
await page.goto(new URL("../build/workbench/index.html", import.meta.url).href);
await settled();
const loading = await page.evaluate(() => performance.now());

await page.click(".cm-line:has-text('parameter k')");
await page.keyboard.press("End");
const times = [];
for (let edit = 0; edit < 31; ++edit) {
  await page.keyboard.press("Shift+ArrowLeft");
  await page.evaluate(timeNextKey);
  await page.keyboard.press(String(1 + edit % 9));
  times.push(await page.evaluate(() => window.redrawn));
  await settled();
}
await browser.close();

const [first, sorted] = [times[0], times.toSorted((a, b) => a - b)];
console.log(`from opening the page to all results: ${loading.toFixed(0)} ms`);
console.log(`from a key to the new plots and picture: median ${sorted[15].toFixed(0)} ms, ` +
  `first ${first.toFixed(0)} ms, longest ${sorted[30].toFixed(0)} ms`);
