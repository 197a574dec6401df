// The page's side of the worker: one question at a time.

import script from "worker:./worker.js";

/** @import { Answer, Question } from "./answers" */

const scriptUrl = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

export class Engine {
  /** Whether the worker has loaded the library. */
  isReady = false;

  #onProgress;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {{question: Question, text: string, resolve: (answer?: Answer) => void} | undefined} */
  #open;

  /** @param {(share: number) => void} onProgress */
  constructor(onProgress) {
    this.#onProgress = onProgress;
    this.#start();
  }

  /**
   * Gives nothing if it is interrupted. A crash is a refusal, and the next question gets a new worker.
   * @param {Question} question
   * @param {string} text the model's
   * @returns {Promise<Answer | undefined>}
   */
  ask(question, text) {
    return new Promise((resolve) => {
      this.#open = { question, text, resolve };
      if (this.isReady) this.#worker?.postMessage({ question, text });
      if (!this.#worker) this.#start();
    });
  }

  /** Abandons the open question. A busy worker hears nothing, so it is replaced. */
  interrupt() {
    if (this.#open && this.isReady) {
      this.#end();
      this.#start();
    }
    this.#settle(undefined);
  }

  #start() {
    this.#worker = new Worker(scriptUrl);
    this.#worker.onmessage = ({ data }) => {
      if (data.isReady) this.#begin();
      else if (data.answer) this.#settle(data.answer);
      else if (data.crash) this.#crash(data.crash);
      else this.#onProgress(data.progress);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#crash(event.message ?? "the browser has refused to run it");
    };
  }

  #begin() {
    this.isReady = true;
    if (this.#open) this.#worker?.postMessage({ question: this.#open.question, text: this.#open.text });
  }

  /** @param {string} cause */
  #crash(cause) {
    const error = this.isReady
      ? `the calculation has crashed (${cause}); the model may be too large for this page. Your text is safe`
      : `the library could not start (${cause}); this page needs a browser of 2023 or later`;
    this.#end();
    this.#settle({ error });
  }

  #end() {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.isReady = false;
  }

  /** @param {Answer | undefined} answer */
  #settle(answer) {
    this.#open?.resolve(answer);
    this.#open = undefined;
  }
}
