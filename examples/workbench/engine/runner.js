// Asks the engine all questions about the newest text: first those whose answers follow a slider, and then, once the
// text has come to rest, the analyses.

import { Engine } from "./engine.js";

/** @import { Answer, Question } from "./answers" */

/** @type {Question[]} */
const firstQuestions = ["model", "motion", "picture"];
/** @type {Question[]} */
const analyses = ["equations", "conserved", "verdict", "modes", "response"];
/** In ms: how long a text must last to be analysed, and how long a newer one waits before it interrupts. */
const restingTime = 100;
const patience = 250;

/**
 * @typedef {object} Listener
 * @property {(question: Question, answer: Answer, text: string) => void} onAnswer may be about a superseded text
 * @property {(question: Question | undefined, share?: number) => void} onProgress without a question when all is done
 */

export class Runner {
  #listener;
  #engine = new Engine((share) => this.#listener.onProgress(this.#question, share));
  /** The text that waits. @type {string | undefined} */
  #next;
  /** The text in hand. @type {{text: string, isAbandoned: boolean} | undefined} */
  #job;
  /** @type {Question | undefined} */
  #question;
  #interrupter = 0;
  #endRest = () => {};

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** Supersedes any earlier text. @param {string} text */
  run(text) {
    this.#next = text;
    this.#endRest();
    if (!this.#job) this.#work();
    else this.#interrupter ||= window.setInterval(() => this.#engine.isReady && this.#abandon(), patience);
  }

  /** Nothing more is heard of the texts so far. */
  stop() {
    this.#next = undefined;
    this.#abandon();
  }

  #abandon() {
    if (this.#job) this.#job.isAbandoned = true;
    this.#engine.interrupt();
    this.#endRest();
  }

  async #work() {
    while (this.#next !== undefined) {
      const job = (this.#job = { text: this.#next, isAbandoned: false });
      this.#next = undefined;
      await this.#askAll(job);
      clearInterval(this.#interrupter);
      this.#interrupter = 0;
    }
    this.#job = undefined;
    this.#listener.onProgress(undefined);
  }

  /** @param {{text: string, isAbandoned: boolean}} job */
  async #askAll(job) {
    for (const question of [...firstQuestions, ...analyses]) {
      if (question === analyses[0] && this.#next === undefined) await this.#rest();
      if (job.isAbandoned || (analyses.includes(question) && this.#next !== undefined)) return;
      this.#listener.onProgress((this.#question = question));
      const answer = await this.#engine.ask(question, job.text);
      if (!answer) return;
      // The worker gets its next question before the page draws this answer.
      queueMicrotask(() => this.#listener.onAnswer(question, answer, job.text));
      if (question === "model" && "error" in answer) return;
    }
  }

  #rest() {
    return new Promise((resolve) => setTimeout((this.#endRest = () => resolve(undefined)), restingTime));
  }
}
