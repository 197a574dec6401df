// Hands the user a file that the page has made.

import { element } from "./dom.js";

/**
 * @param {string} name the file's
 * @param {string} text
 * @param {string} type such as "text/csv". Browsers may add ".txt" to the name of a "text/plain".
 */
export function download(name, text, type = "application/octet-stream") {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  // A browser that asks where to save reads the address only after the answer.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
