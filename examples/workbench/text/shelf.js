// Keeps the texts in the browser's storage: this tab's own for a reload, and a list that all tabs share. An edit
// replaces the entry that it began from, and opening another text adds one, so neither a link nor a second tab can
// overwrite a text.

import { galleryModelOf } from "./gallery.js";

/** @import { Text } from "./gallery.js" */
/** @typedef {Text & {time: number}} Entry */

const key = "routh-workbench-1";
const mostEntries = 100;

/** @param {() => Storage} storage which a browser may refuse @returns {Entry[]} */
function entriesIn(storage) {
  try {
    /** @type {Entry[]} */
    const entries = JSON.parse(storage().getItem(key) ?? "[]");
    return entries.filter(({ text }) => typeof text === "string");
  } catch {
    return [];
  }
}

export class Shelf {
  /** The text that this tab has stored last. @type {string | undefined} */
  #stored;

  /** The user's own texts, the newest first. */
  get entries() {
    return entriesIn(() => localStorage).filter(({ text }) => text.trim() !== "" && !galleryModelOf(text));
  }

  /** The text of this tab before a reload, or else of the last visit. @returns {Text | undefined} */
  get last() {
    return entriesIn(() => sessionStorage)[0] ?? entriesIn(() => localStorage)[0];
  }

  /** Stores a text beside the others. Returns whether the browser has taken it. @param {Text} text */
  add(text) {
    this.#stored = undefined;
    return this.replace(text);
  }

  /** The same in place of this tab's last one. @param {Text} text */
  replace({ text, fileName }) {
    const entry = { text, fileName, time: Date.now() };
    const others = this.entries.filter((other) => other.text !== text && other.text !== this.#stored);
    try {
      sessionStorage.setItem(key, JSON.stringify([entry]));
      localStorage.setItem(key, JSON.stringify([entry, ...others].slice(0, mostEntries)));
    } catch {
      return false;
    }
    this.#stored = text;
    return true;
  }
}
