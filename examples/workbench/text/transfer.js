// A text from a file, and to and from a link.

import { DamagedLink, packText, unpackText } from "../../web/links.js";

/** More than the reader takes, which then says so itself. */
const mostBytes = 2 ** 20;
const linkVersion = "1";

/** Its message is for the user. */
export class UnreadableFile extends Error {}

/** Notepad writes UTF-16 with a byte-order mark, or else UTF-8 or Windows-1252. @param {Uint8Array} bytes */
function encodingOf(bytes) {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return "utf-8";
  } catch {
    return "windows-1252";
  }
}

/**
 * A file's text, without a byte-order mark, and the encoding in which it was read.
 * @param {File} file
 * @throws {UnreadableFile}
 */
export async function readFile(file) {
  if (file.size > mostBytes) throw new UnreadableFile(`${file.name} is too large for a model's text.`);
  const bytes = new Uint8Array(await file.arrayBuffer().catch(() => {
    throw new UnreadableFile(`${file.name} cannot be read.`);
  }));
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.includes("\0")) throw new UnreadableFile(`${file.name} is not a text file.`);
  return { text, encoding };
}

/** The part of a link after the #. @param {string} text */
export async function fragmentOf(text) {
  // A program that finds links in a message leaves a last "-" or "_" out, so a letter ends it.
  return `routh${linkVersion}-${await packText(text)}z`;
}

/**
 * The inverse of fragmentOf.
 * @param {string} fragment
 * @throws {DamagedLink}
 */
export async function textOf(fragment) {
  const [, version, packed] = fragment.match(/^routh(\d+)-(.*)$/s) ?? [];
  if (!version) throw new DamagedLink("it does not begin as a model's link does");
  if (version !== linkVersion) throw new DamagedLink("it has changed, or is from a newer workbench");
  if (!packed.endsWith("z")) throw new DamagedLink("it is cut short, or something was added to its end");
  return unpackText(packed.slice(0, -1), mostBytes);
}
