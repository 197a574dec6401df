// Drives a page in Chromium: the one in CHROMIUM, or else on the path. Its headless shell takes half the time.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, before, test } from "node:test";

const { chromium } = createRequire(new URL("../../examples/web/", import.meta.url))("playwright-core");

export const desktop = { viewport: { width: 1400, height: 1000 } };
export const phone = { viewport: { width: 390, height: 750 }, hasTouch: true, isMobile: true };

export function launchChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ??
      execSync("command -v chromium-headless-shell || command -v chromium").toString().trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
}

/**
 * Returns pageTest(name, [options], async (page) => …), which gives each test a blank page in a profile of its own.
 * The options are those of Playwright's newContext. A test fails if any of its pages or workers writes to the
 * console, throws, or asks for anything but `url`. A profile is slow to make, so for a page that stores nothing,
 * `sharesProfiles` lets tests with the same options use one.
 */
export function pageTests(url, { sharesProfiles = false } = {}) {
  let browser, noise;
  const profiles = new Map();
  before(async () => { browser = await launchChromium(); });
  after(() => browser.close());

  async function newProfile(options) {
    const context = await browser.newContext(options);
    context.on("console", (message) => noise.push(message.text()));
    context.on("weberror", (error) => noise.push(error.error().message));
    context.on("request", (request) => {
      if (!/^(data|blob):/.test(request.url()) && request.url().split("#")[0] !== url) noise.push(request.url());
    });
    return context.newPage();
  }

  return (name, ...rest) => test(name, async () => {
    const [body, given] = rest.toReversed();
    const options = { ...desktop, ...given };
    noise = [];
    const page = profiles.get(JSON.stringify(options)) ?? await newProfile(options);
    if (sharesProfiles) profiles.set(JSON.stringify(options), page);
    try {
      await body(page);
    } finally {
      await (sharesProfiles ? page.goto("about:blank") : page.context().close());
      assert.deepEqual(noise, [], "the console stays clean, and nothing is fetched");
    }
  });
}

/** Clicks on a button, and returns the name and the text of the file that it gives. */
export async function downloaded(page, selector) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}

/** Waits until what has changed is drawn. */
export function drawn(page) {
  return page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
}

export function assertNear(found, wanted, tolerance) {
  assert.equal(found.length, wanted.length);
  found.forEach((value, i) => assert.ok(Math.abs(value - wanted[i]) <= tolerance, `${found} is not ${wanted}`));
}
