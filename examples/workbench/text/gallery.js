// The models of examples/models, and the names of texts.

import files from "texts:../../models";

/** @typedef {{text: string, fileName?: string}} Text a model's text, and the file that it came from */

/** The first line of the comment at the top, as the reader takes it. @param {string} text */
export const titleOf = (text) => text.match(/^\s*(?:format \d+\s*)?#[# \t]*(.*)/)?.[1].trim() ?? "";

/** By folder, and then by name, with numbers in their order. */
export const gallery = Object.entries(files)
  .map(([path, text]) => ({ path, text: text.replaceAll("\r\n", "\n"), folder: path.replace(/\/?[^/]*$/, "") }))
  .sort((a, b) => a.folder.localeCompare(b.folder) || a.path.localeCompare(b.path, "en", { numeric: true }));

/** @param {string} text */
export const galleryModelOf = (text) => gallery.find((model) => model.text === text);

/**
 * A name for the files that are saved from a text, without an extension: that of its own file, or of the gallery's
 * file with its title, or else its title.
 * @param {Text} text
 */
export function stemOf({ text, fileName }) {
  const title = titleOf(text);
  const file = fileName ?? gallery.find((model) => titleOf(model.text) === title)?.path.split("/").pop();
  const fromTitle = title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("_").slice(0, 60);
  return file?.replace(/(\.routh)?(\.txt)?$/i, "") || fromTitle || "model";
}
