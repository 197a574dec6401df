// Writes index.html with every style and script inside it, so that it opens without a server.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const out = process.argv[2];
const read = (name) => {
  const own = fileURLToPath(new URL(name, import.meta.url));
  return readFileSync(existsSync(own) ? own : `${out}/${name}`, "utf8");
};
const page = read("page.html")
  .replace(/<link rel="stylesheet" href="(.*?)">/g, (_, name) => `<style>\n${read(name)}</style>`)
  .replace(/<script src="(.*?)">/g, (_, name) => `<script>\n${read(name)}`);
writeFileSync(`${out}/index.html`, `${page}<!-- uPlot:\n${read("node_modules/uplot/LICENSE")}-->\n`);
