// Runs the library away from the page. It sends {isReady}, and then for each {question, text} any number of
// {progress} and one {answer}. Each of the three may be {crash} instead, after which the worker is of no use.

import loadLibrary from "wasm:library";

let reportedAt = 0;

/** @param {string} line the share of a run that is done */
function print(line) {
  if (performance.now() - reportedAt < 100) return;
  reportedAt = performance.now();
  postMessage({ progress: Number(line) });
}

/**
 * @param {import("wasm:library").Library} library
 * @param {{question: string, text: string}} request
 */
function reply(library, { question, text }) {
  reportedAt = performance.now();
  const bytes = new TextEncoder().encode(text);
  const address = library._malloc(bytes.length + 1);
  library.HEAPU8.set(bytes, address);
  const answer = JSON.parse(
    library.ccall("workbench_answer", "string", ["string", "number", "number"], [question, address, bytes.length]));
  library._free(address);
  if (answer.sampleCount) {
    const first = library.ccall("workbench_table", "number", [], []) / Float64Array.BYTES_PER_ELEMENT;
    answer.table = library.HEAPF64.slice(first, first + answer.sampleCount * answer.names.length);
  }
  postMessage({ answer }, { transfer: answer.table ? [answer.table.buffer] : [] });
}

/** @param {unknown} error */
const reportCrash = (error) => postMessage({ crash: String(error) });

// The library's own report of an abort would only repeat the crash in the console.
loadLibrary({ print, printErr() {} }).then((library) => {
  addEventListener("message", ({ data }) => {
    try {
      reply(library, data);
    } catch (error) {
      reportCrash(error);
    }
  });
  postMessage({ isReady: true });
}, reportCrash);
