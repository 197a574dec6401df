// Which text is in the editor: the menu, files, links, and the way back to an earlier text.

import { byId, element } from "../../web/dom.js";
import { download } from "../../web/download.js";
import { Address, DamagedLink, copyLinkOnClick } from "../../web/links.js";
import { gallery, galleryModelOf, stemOf, titleOf } from "./gallery.js";
import { Shelf } from "./shelf.js";
import { UnreadableFile, fragmentOf, readFile, textOf } from "./transfer.js";

/** @import { Editor } from "./editor.js" */
/** @import { Text } from "./gallery.js" */

const firstModel = gallery.find(({ path }) => path === "cart.routh") ?? { text: "" };
const folderNames = new Map([["", "Gallery"], ["textbook", "The textbook's problems"]]);

/** @param {Text} text */
const labelOf = ({ text, fileName }) => (titleOf(text) || fileName || "Without a title").slice(0, 80);

export class Documents {
  #editor;
  #onOpen;
  #shelf = new Shelf();
  #menu = byId("gallery", HTMLSelectElement);
  #message = byId("message");
  #address = new Address(byId("link-notice"), () => this.#openLink());
  /** What each option of the menu opens. @type {Map<HTMLOptionElement, Text>} */
  #choices = new Map();
  /** @type {string | undefined} */
  #fileName;
  #hasText = false;
  /** The timer of a text that is yet to be stored, or 0. */
  #storing = 0;
  #isStored = true;

  /** @param {Editor} editor @param {() => void} onOpen called when the editor has got another text */
  constructor(editor, onOpen) {
    this.#editor = editor;
    this.#onOpen = onOpen;
    this.#listenForFiles();
    this.#menu.addEventListener("change", () => {
      const chosen = this.#choices.get(this.#menu.selectedOptions[0]);
      if (chosen) this.#choose(chosen);
    });
    copyLinkOnClick(byId("copy-link", HTMLButtonElement), () => fragmentOf(editor.text));
    addEventListener("storage", () => this.#fillMenu());
    document.addEventListener("visibilitychange", () => this.#storeEdits());
    addEventListener("pagehide", () => this.#storeEdits());
    addEventListener("beforeunload", (event) => {
      this.#storeEdits();
      if (!this.#isStored && !galleryModelOf(editor.text)) event.preventDefault();
    });
    this.#openLink();
  }

  /** For the names of files. */
  get stem() {
    return stemOf(this.#current);
  }

  /** To be called after each edit. */
  changed() {
    this.#storing ||= window.setTimeout(() => this.#storeEdits(), 300);
    this.#forgetLink();
  }

  get #current() {
    return { text: this.#editor.text, fileName: this.#fileName };
  }

  #listenForFiles() {
    const picker = byId("file", HTMLInputElement);
    const save = () => download(`${this.stem}.routh`, this.#editor.text);
    byId("open").addEventListener("click", () => picker.click());
    byId("save").addEventListener("click", save);
    picker.addEventListener("change", async () => {
      if (picker.files?.length) await this.#openFile(picker.files[0]);
      picker.value = ""; // or else the same file could not be opened again
    });
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.#openFile(event.dataTransfer.files[0]);
    });
    addEventListener("keydown", (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || event.altKey) return;
      event.preventDefault();
      save();
    });
  }

  /** @param {File} file */
  async #openFile(file) {
    try {
      const { text, encoding } = await readFile(file);
      this.#choose({ text, fileName: file.name });
      if (encoding === "windows-1252") this.#say(`${file.name} is not UTF-8, and was read as Western European text.`);
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      this.#say(element("strong", {}, error.message));
    }
  }

  /** Opens the address's text. Without one, the page has the text that it had last. */
  async #openLink() {
    const { fragment } = this.#address;
    try {
      if (fragment) this.#open({ text: await textOf(fragment) });
    } catch (error) {
      if (!(error instanceof DamagedLink)) throw error;
      this.#address.complain(error, "The model below is not the link's. Ask for the link again, or for its file.");
    }
    if (!this.#hasText) this.#open(this.#shelf.last ?? firstModel);
  }

  /** The address shows a link only while the text is the link's, or the link is being complained of. */
  #forgetLink() {
    if (this.#address.fragment) history.replaceState(null, "", location.href.split("#")[0]);
    this.#address.dismiss();
  }

  /** @param {Text} text */
  #choose(text) {
    this.#forgetLink();
    this.#open(text);
  }

  /** @param {Text} opened */
  #open({ text, fileName }) {
    this.#storeEdits();
    const before = this.#hasText ? this.#current : this.#shelf.last;
    this.#editor.load(text);
    this.#fileName = fileName;
    this.#hasText = true;
    this.#message.replaceChildren();
    if (before?.text.trim() && before.text !== this.#editor.text && !galleryModelOf(before.text)) {
      const back = element("button", { id: "back", type: "button" }, "Go back to it");
      back.addEventListener("click", () => this.#choose(before));
      this.#say(`Your text “${labelOf(before)}” is kept${this.#isStored ? " in the menu" : ""}. `, back);
    }
    this.#noteStorage(this.#shelf.add(this.#current));
    this.#onOpen();
  }

  #storeEdits() {
    if (!this.#storing) return;
    clearTimeout(this.#storing);
    this.#storing = 0;
    this.#noteStorage(this.#shelf.replace(this.#current));
  }

  /** @param {boolean} isStored */
  #noteStorage(isStored) {
    if (this.#isStored && !isStored) this.#say("This browser will not keep your text. Save it as a file.");
    this.#isStored = isStored;
    this.#fillMenu();
  }

  /** Adds a line to the message. @param {(Node | string)[]} words */
  #say(...words) {
    const line = element("p", {}, element("span", {}, ...words));
    const close = element("button", { type: "button", "aria-label": "Close this message" }, "×");
    close.addEventListener("click", () => line.remove());
    line.append(close);
    this.#message.append(line);
  }

  #fillMenu() {
    /** @type {Map<string, HTMLOptGroupElement>} */
    const groups = new Map();
    /** @param {string} group @param {string} label @param {Text} text @param {string} value */
    const add = (group, label, text, value) => {
      const option = new Option(label, value);
      if (!groups.has(group)) groups.set(group, element("optgroup", { label: group }));
      groups.get(group)?.append(option);
      this.#choices.set(option, text);
    };
    this.#choices.clear();
    for (const model of gallery) add(folderNames.get(model.folder) ?? model.folder, labelOf(model), model, model.path);
    for (const [index, entry] of this.#shelf.entries.entries()) {
      const time = new Date(entry.time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
      add("Your texts", `${labelOf(entry)} (yours, ${time})`, entry, `yours-${index}`);
    }
    this.#menu.replaceChildren(element("option", { hidden: "", value: "" }, "Open a model …"), ...groups.values());
    this.#menu.value = [...this.#choices].find(([, { text }]) => text === this.#editor.text)?.[0].value ?? "";
  }
}
