// Colours for the text. It knows only what a word looks like; the library's reader judges the rest.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const name = /^[\p{L}_][\p{L}\p{N}_]*/u;
const anywhere = new Set(["in", "deg", "near", "when", "then", "stop"]);
const atLineStart = new Set([
  "format", "parameter", "coordinate", "start", "output", "event", "duration", "step", "for", "end",
]);

/** @param {import("@codemirror/language").StringStream} stream */
function token(stream) {
  if (stream.eatSpace()) return null;
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(/^"[^"]*"?/)) return "string";
  if (stream.match(/^(\d+(\.(?!\.)\d*)?|\.\d+)(e[+-]?\d+)?/i)) return "number";
  if (!stream.match(name)) {
    stream.match(/^\.\./) || stream.next();
    return null;
  }
  const word = stream.current();
  if (anywhere.has(word) || (atLineStart.has(word) && stream.start === stream.string.search(/\S/))) return "keyword";
  if (stream.match(/^\s*\(/, false)) return "variableName.function";
  return stream.match(/^(\[[^\]]*\])?\s*:/, false) ? "labelName" : null;
}

export const routhLanguage = [
  StreamLanguage.define({ token, languageData: { commentTokens: { line: "#" } } }),
  syntaxHighlighting(HighlightStyle.define([
    { tag: tags.comment, class: "syntax-comment" },
    { tag: tags.keyword, class: "syntax-keyword" },
    { tag: [tags.number, tags.string], class: "syntax-number" },
    { tag: tags.function(tags.variableName), class: "syntax-call" },
    { tag: tags.labelName, class: "syntax-label" },
  ])),
];
