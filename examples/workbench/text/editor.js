// The model's text, which is all the state that there is. The sliders rewrite their values in it.

import { defaultKeymap, history, historyKeymap, redo, undo } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { routhLanguage } from "./language.js";

/** @import { Place } from "../engine/answers" */
/** @typedef {{from: number, to: number}} Span offsets in UTF-16, as the editor counts */
/** @typedef {{severity: "error" | "warning", message: string} & Partial<Place>} Remark */

/** Marks a change that a slider or its field has made. */
const rewriting = Annotation.define();

export class Editor {
  text = "";

  #view;
  #extensions;
  /** Where the values stand, by name. Each follows the changes, until the user edits its line. */
  #spans = /** @type {Map<string, Span>} */ (new Map());

  /**
   * @param {HTMLElement} parent
   * @param {(deletes: boolean) => void} onChange is told whether the user has only deleted something
   */
  constructor(parent, onChange) {
    this.#extensions = [
      lineNumbers(), lintGutter(), history(), bracketMatching(), highlightSpecialChars(), routhLanguage,
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "The model's text" }),
      // A dropped file is opened by the page, and not pasted.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (!docChanged) return;
        this.text = state.doc.toString();
        for (const transaction of transactions) this.#follow(transaction);
        onChange(transactions.every((transaction) => transaction.isUserEvent("delete")));
      }),
    ];
    this.#view = new EditorView({ parent });
  }

  /** Begins with another text, and does not call onChange. @param {string} doc */
  load(doc) {
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
    this.#spans.clear();
    this.text = this.#view.state.doc.toString();
  }

  undo() {
    undo(this.#view);
  }

  redo() {
    redo(this.#view);
  }

  /** Underlines the remarks that have a place, instead of the earlier ones. @param {Remark[]} remarks */
  mark(remarks) {
    const marks = remarks.filter(({ line }) => line)
      .map(({ severity, message, ...place }) => ({ severity, message, ...this.#spanOf(place) }));
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  /** @param {Partial<Place>} place */
  select(place) {
    const { from, to } = this.#spanOf(place);
    this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.#view.focus();
  }

  /** Tells where the values stand in the present text. @param {(Place & {name: string})[]} values */
  locate(values) {
    this.#spans = new Map(values.map((value) => [value.name, this.#spanOf(value)]));
  }

  /** How a value is written, or nothing if its place is not known. @param {string} name */
  wordsOf(name) {
    const span = this.#spans.get(name);
    return span && this.text.slice(span.from, span.to);
  }

  /** @param {string} name @param {string} words */
  rewrite(name, words) {
    const span = this.#spans.get(name);
    if (!span || words === this.wordsOf(name)) return;
    this.#view.dispatch({ changes: { ...span, insert: words }, annotations: rewriting.of(true) });
  }

  /**
   * Adds a line at the end, whose value then has a known place.
   * @param {string} name
   * @param {string} before the line up to the value
   * @param {string} words the value
   */
  append(name, before, words) {
    const from = this.text.length;
    const head = (this.text.endsWith("\n") ? "" : "\n") + before;
    this.#view.dispatch({ changes: { from, insert: `${head}${words}\n` }, annotations: rewriting.of(true) });
    this.#spans.set(name, { from: from + head.length, to: from + head.length + words.length });
  }

  /** @param {import("@codemirror/state").Transaction} transaction */
  #follow(transaction) {
    const { changes, startState } = transaction;
    for (const [name, { from, to }] of this.#spans) {
      const line = startState.doc.lineAt(from);
      if (!transaction.annotation(rewriting) && changes.touchesRange(line.from, line.to)) {
        this.#spans.delete(name);
      } else {
        // A line that is added right after a value is no part of it.
        this.#spans.set(name, { from: changes.mapPos(from, -1), to: changes.mapPos(to, -1) });
      }
    }
  }

  /** @param {Partial<Place>} place @returns {Span} */
  #spanOf({ line = 1, column = 1, length = 0 }) {
    const { doc } = this.#view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    const characters = [...text];
    const offsetAfter = (/** @type {number} */ count) => from + characters.slice(0, count).join("").length;
    return { from: offsetAfter(column - 1), to: offsetAfter(column - 1 + length) };
  }
}
