"use strict";
// Preloaded into each test file's process, to say whether it ran to its end. node:test does not: after
// process.exit(0) it drops the events that were on their way, and the file passes.

const v8 = require("node:v8");
const { isMainThread } = require("node:worker_threads");
const { GUARD, GUARD_EVENT, GUARD_OPTION, JOURNAL } = require("./child.cjs");
const { describeError } = require("./events.cjs");
const journal = require("./journal.cjs");

/** @typedef {(event: import("./events.cjs").Event) => void} Send */

/**
 * Sends events to `node --test`, framed as it frames its own. They keep their order, and other reporters ignore them.
 * @returns {Send}
 */
function toRunner() {
  const write = process.stdout.write.bind(process.stdout);
  return (event) => {
    const body = v8.serialize({ type: GUARD_EVENT, data: event });
    const [header, size] = [body.subarray(0, 2), Buffer.alloc(4)];
    size.writeUInt32BE(body.length);
    write(Buffer.concat([header, size, body]));
  };
}

/** @param {Send} send */
function watch(send) {
  const finish = (/** @type {boolean} */ isComplete) => {
    const loaded = Reflect.get(process, "moduleLoadList") ?? [];
    send({ kind: "finish", isComplete, usesNodeTest: loaded.includes("NativeModule test") });
  };
  send({ kind: "begin", file: process.argv[1] });
  process.on("uncaughtExceptionMonitor", (error) => send({ kind: "crash", ...describeError(error) }));
  process.once("beforeExit", () => finish(true));
  process.on("exit", () => {
    // Under --test-force-exit the runner itself calls process.exit, after the last test.
    const caller = /at process\.exit .*\n(.*)/.exec(new Error().stack ?? "")?.[1];
    if (caller) finish(caller.includes("node:internal/test_runner/"));
  });
}

/** Processes that a test starts are not watched, and must not report as if they were the test's. */
function hideFromChildren() {
  const options = process.env.NODE_OPTIONS?.replace(GUARD_OPTION, "");
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;
  if (process.env[JOURNAL]) {
    const isReporting = (/** @type {string} */ word = "") => /^--test-reporter(-destination)?(=|$)/.test(word);
    process.execArgv = process.execArgv.filter((word, index, words) => {
      const isValue = isReporting(words[index - 1]) && !words[index - 1].includes("=");
      return word !== `--require=${GUARD}` && !isReporting(word) && !isValue;
    });
  }
  delete process.env[JOURNAL];
}

if (isMainThread) {
  const file = process.env[JOURNAL];
  if (file) {
    journal.open(file);
    watch(journal.append);
  } else if (process.env.NODE_TEST_CONTEXT === "child-v8") {
    watch(toRunner());
  }
  hideFromChildren();
}
