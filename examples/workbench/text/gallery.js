// The models of examples/models, and the names of texts.

import files from "texts:../../models";

/** @typedef {{text: string, fileName?: string}} Text a model's text, and the file that it came from */

/** The first line of the comment at the top, as the reader takes it. @param {string} text */
export const titleOf = (text) => text.match(/^\s*(?:format \d+\s*)?#[# \t]*(.*)/)?.[1].trim() ?? "";

/** By folder, and then by name, with numbers in their order. */
export const gallery = Object.entries(files)
  .map(([path, text]) => ({
    path, text: text.replaceAll("\r\n", "\n"),
    folder: path.slice(0, Math.max(path.lastIndexOf("/"), 0)), fileName: path.slice(path.lastIndexOf("/") + 1),
  }))
  .sort((a, b) => a.folder.localeCompare(b.folder) || a.path.localeCompare(b.path, "en", { numeric: true }));

/** @param {string} text */
export const galleryModelOf = (text) => gallery.find((model) => model.text === text);

/** A name for the files that are saved from a text, without an extension. @param {Text} text */
export function stemOf({ text, fileName }) {
  const fromTitle = titleOf(text).toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("_").slice(0, 60);
  return fileName?.replace(/(\.routh)?(\.txt)?$/i, "") || fromTitle || "model";
}
