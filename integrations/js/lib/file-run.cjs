"use strict";

/**
 * @typedef {import("./events.cjs").End} End
 * @typedef {{ name: string, children: Test[], diagnostics: string[], end?: End }} Test With no `end`, it was cut off.
 * @typedef {{ code?: number | null, signal?: string | null, stopped?: string }} Exit
 */

/** What is known of one test file's process: its tree of tests, and how it ended. */
class FileRun {
  /** @type {Test[]} */
  tests = [];
  /** @type {string[]} Diagnostics of no test. */
  diagnostics = [];
  /** @type {import("./events.cjs").Failure[]} Failures of no test: those of root hooks. */
  failures = [];
  /** @type {import("./events.cjs").Detail | undefined} The last uncaught exception. */
  crash;
  /** @type {Exit} */
  exit = { code: 0 };
  usesNodeTest = true;
  #reachedEnd = false;
  /** @type {Test[]} The tests that have started and not ended, outermost first. */
  #open = [];
  /** @type {Test | undefined} Node reports a test's diagnostics right after its result. */
  #justEnded;

  /** @param {string} file */
  constructor(file) {
    this.file = file;
  }

  get isComplete() {
    return this.#reachedEnd && this.#open.length === 0;
  }

  /** @param {import("./events.cjs").Event} event */
  add(event) {
    switch (event.kind) {
      case "start":
        this.#start(event.name, event.nesting);
        break;
      case "end":
        this.#end(event);
        break;
      case "diagnostic": {
        const test = this.#justEnded;
        const isOwn = test?.end?.place === event.place && test.end.nesting === event.nesting;
        (isOwn ? test : this).diagnostics.push(event.message);
        break;
      }
      case "crash":
        this.crash = event;
        break;
      case "finish":
        this.#reachedEnd = event.isComplete;
        this.usesNodeTest = event.usesNodeTest;
        break;
    }
  }

  /**
   * @param {string} name
   * @param {number} nesting
   */
  #start(name, nesting) {
    const test = { name, children: [], diagnostics: [] };
    this.#open.splice(nesting);
    (this.#open.at(-1)?.children ?? this.tests).push(test);
    this.#open.push(test);
    this.#justEnded = undefined;
  }

  /** @param {End} end */
  #end(end) {
    const index = Math.min(end.nesting, this.#open.length - 1);
    const test = this.#open[index]?.name === end.name ? this.#open.splice(index)[0] : undefined;
    if (test) test.end = end;
    else if (end.failure) this.failures.push(end.failure);
    this.#justEnded = test;
  }
}

module.exports.FileRun = FileRun;
