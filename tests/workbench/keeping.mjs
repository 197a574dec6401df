// Reloads, files and links.

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { downloaded } from "../web/browser.mjs";
import { cart, open, openFile, oscillator, pageTest, paste, settled, textOf, url } from "./support.mjs";

/** Format 1, which every later release must open. */
const linkTo = (text) => `${url}#routh1-${gzipSync(text).toString("base64url")}z`;

async function follow(page, link, text) {
  await page.goto(link);
  await page.waitForFunction((line) => document.querySelector(".cm-line")?.textContent === line, text.split("\n")[0]);
  await settled(page);
}

pageTest("work survives a reload, the gallery, a link and a second tab", async (page) => {
  const [mine, theirs] = ["# Mine", "# Theirs"].map((title) => oscillator.replace(/.*/, title));
  await open(page);
  await paste(page, mine);
  await page.reload();
  await settled(page);
  assert.equal(await textOf(page), mine);

  await page.selectOption("#gallery", "cart.routh");
  assert.equal(await textOf(page), cart);
  await page.click("#back");
  assert.equal(await textOf(page), mine);

  const other = await page.context().newPage();
  await follow(other, linkTo(theirs), theirs);
  await paste(other, `${theirs}# edited`);
  await other.waitForURL(url);
  await other.reload();
  await settled(other);
  assert.equal(await textOf(other), `${theirs}# edited`);
  await other.selectOption("#gallery", { label: await other.textContent("option:has-text('Mine')") });
  assert.equal(await textOf(other), mine);
  await page.waitForSelector("option:has-text('Theirs')", { state: "attached" });
});

pageTest("files open as Windows saves them, and are saved under their names", async (page) => {
  const text = oscillator.replace("A mass", "Größe 2: a mass");
  const windows = text.replaceAll("\n", "\r\n");
  const utf16 = Buffer.from(`\uFEFF${windows}`, "utf16le");
  await open(page);
  for (const bytes of [`\uFEFF${windows}`, utf16, Buffer.from(utf16).swap16(), Buffer.from(windows, "latin1")]) {
    await page.selectOption("#gallery", "cart.routh");
    await openFile(page, "My spring.routh.txt", bytes);
    assert.deepEqual(await downloaded(page, "#save"), { name: "My spring.routh", text });
  }
  await openFile(page, "photo.png", Buffer.from([0x89, 0x50, 0, 0]));
  assert.match(await page.textContent("#message"), /photo.png is not a text file/);
  await settled(page);
  assert.equal(await page.textContent("#title"), "Größe 2: a mass on a spring");
});

const clipboard = { permissions: ["clipboard-read", "clipboard-write"] };

pageTest("a copied link opens its text, and a damaged one says so and stays as it is", clipboard, async (page) => {
  await open(page, oscillator);
  await page.click("#copy-link");
  await page.waitForSelector("#copy-link:text('Copied')");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.selectOption("#gallery", "cart.routh");

  const changed = link.slice(0, -40) + (link.at(-40) === "A" ? "B" : "A") + link.slice(-39);
  const damaged = [link.slice(0, -1), `${link.slice(0, -30)}z`, changed, `${link}.`, `${link}&amp;k=4`, `${url}#k1=4`,
    link.replace("#routh1", "#routh2")];
  for (const address of damaged) {
    await page.evaluate(() => document.getElementById("link-notice").replaceChildren());
    await page.goto(address);
    assert.match(await page.textContent("#link-notice strong"), /^This link is damaged/);
    assert.deepEqual([page.url(), await textOf(page)], [address, cart]);
  }
  await page.reload();
  await settled(page);
  assert.match(await page.textContent("#link-notice"), /damaged.*not the link's/);
  assert.equal(page.url(), damaged.at(-1));

  await follow(page, link, oscillator);
  assert.deepEqual([await textOf(page), await page.textContent("#link-notice")], [oscillator, ""]);
});

pageTest("a link's names and comments stay text", async (page) => {
  const tag = "</script><img id=markup src=x>&amp;";
  const text = `# ${tag}\n# ${tag}\nparameter href = 1 # ${tag}\ncoordinate __proto__ = 1, 質, θ₁, θ\n` +
    "script: particle(1, [__proto__, 質])\nspring(href, __proto__)\nlagrangian(θ'^2 + θ₁'^2)\n";
  await follow(page, linkTo(text), text);
  assert.equal(await page.locator("#markup, .katex-error").count(), 0);
  for (const place of ["#title", "#description", "#gallery", "#sliders"]) {
    assert.ok((await page.textContent(place)).includes(tag), place);
  }
  for (const place of ["#coordinates", "#equations", "#verdict", "#modes"]) {
    assert.match(await page.textContent(place), /proto.*質/s, place);
  }
  const { name, text: csv } = await downloaded(page, "#download");
  assert.equal(name, "script_img_id_markup_src_x_amp.csv");
  assert.ok(csv.startsWith("t,__proto__,質,θ₁,θ,"));

  // A joint's name is the one place for any other characters, and those are refused.
  await paste(page, 'arm = revolute_joint("=<img id=markup>", plane)');
  await page.waitForSelector("#remarks .error");
  assert.equal(await page.locator("#markup").count(), 0);
});

pageTest("the page's policy allows no address but those of its own data", async (page) => {
  await open(page);
  const policy = await page.getAttribute("meta[http-equiv=Content-Security-Policy]", "content");
  assert.match(policy, /^default-src 'none';/);
  const sources = policy.split("; ").flatMap((directive) => directive.split(" ").slice(1));
  assert.deepEqual(new Set(sources), new Set(["'none'", "'unsafe-inline'", "'wasm-unsafe-eval'", "data:", "blob:"]));
  // The worker loads the library so, and the browser does not show a test its complaint if that is refused.
  assert.ok(await page.workers()[0].evaluate(async () => (await fetch("data:,")).ok));
});
