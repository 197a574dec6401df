// node pack.js PAGE.html OUT: writes OUT/index.html with the page's scripts, styles and fonts inside it, so that it
// opens without a server. modules.d.ts lists the special imports.

import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const [page, out] = process.argv.slice(2).map((path) => resolve(path));
const packages = fileURLToPath(new URL("node_modules", import.meta.url));
/** The names of the packages that are in the page. @type {Set<string>} */
const bundled = new Set();

/** @type {import("esbuild").Plugin} */
const specialImports = {
  name: "special imports",
  setup(builder) {
    builder.onResolve({ filter: /^wasm:library$/ }, () => ({ path: join(out, "library.js") }));
    builder.onResolve({ filter: /^(worker|texts?):/ }, ({ path, resolveDir }) => {
      const [namespace, file] = path.split(":");
      return { namespace, path: resolve(resolveDir, file) };
    });
    builder.onLoad({ filter: /./, namespace: "worker" }, async ({ path }) =>
      ({ contents: await bundle(path), loader: "text" }));
    builder.onLoad({ filter: /./, namespace: "text" }, ({ path }) =>
      ({ contents: readFileSync(path), loader: "text" }));
    builder.onLoad({ filter: /./, namespace: "texts" }, ({ path }) => {
      const names = readdirSync(path, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".routh"));
      const texts = names.sort().map((name) => [name, readFileSync(join(path, name), "utf8")]);
      return { contents: JSON.stringify(Object.fromEntries(texts)), loader: "json" };
    });
    // Each browser that runs WebAssembly reads WOFF2, so a font's other formats are left out.
    builder.onLoad({ filter: /\.css$/, namespace: "file" }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/,\s*url\([^)]*\.(woff|ttf)\)\s*format\([^)]*\)/g, ""),
      loader: "css",
    }));
  },
};

/**
 * A script or a style sheet with all that it imports.
 * @param {string} file
 */
async function bundle(file) {
  const { outputFiles, metafile } = await build({
    entryPoints: [file], bundle: true, minify: true, write: false, metafile: true, legalComments: "none",
    nodePaths: [packages], loader: { ".woff2": "dataurl" }, plugins: [specialImports],
  });
  for (const input of Object.keys(metafile.inputs)) {
    const name = input.match(/.*node_modules\/((@[^/]+\/)?[^/]+)/)?.[1];
    if (name) bundled.add(name);
  }
  return outputFiles[0].text;
}

/** @param {string} name */
function licenceOf(name) {
  const file = readdirSync(join(packages, name)).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`The package ${name} has no licence file.`);
  return `<!-- ${name}:\n${readFileSync(join(packages, name, file), "utf8").replaceAll("-->", "->")}-->\n`;
}

const parts = [];
for (const part of readFileSync(page, "utf8").split(/(<link rel="stylesheet".*?>|<script .*?<\/script>)/)) {
  const [, tag, file] = part.match(/^<(link|script) .*?(?:href|src)="(.*?)"/) ?? [];
  const text = file ? await bundle(resolve(dirname(page), file)) : part;
  if (tag === "link") parts.push(`<style>\n${text}</style>`);
  // Within a script, "<!--" can hide the end tag from HTML's parser.
  else if (tag === "script") parts.push(`<script type="module">\n${text.replaceAll("<!--", "\\x3c!--")}</script>`);
  else parts.push(text);
}
mkdirSync(out, { recursive: true });
writeFileSync(join(out, "index.html"), [...parts, ...[...bundled].sort().map(licenceOf)].join(""));
