"use strict";

const path = require("node:path");
const { GUARD_OPTION, HAS_EVENTS, VERIFIES } = require("./lib/child.cjs");
const { USAGE_STATUS, complain } = require("./lib/console.cjs");
const { simplify } = require("./lib/events.cjs");
const { FileRun } = require("./lib/file-run.cjs");
const { OPENING, renderAfterOpening } = require("./lib/junit.cjs");
const { buildStamp } = require("./lib/properties.cjs");
const { suiteOf, unfinishedSuite } = require("./lib/suite.cjs");

/** @typedef {import("./lib/events.cjs").NodeEvent} NodeEvent */

// `node --test` loads its reporters before it starts the files, which inherit this.
process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""}${GUARD_OPTION}`;
process.env.RR_NODE_VERIFIES = VERIFIES;

/**
 * Writes JUnit XML with a suite for each test file.
 * @param {AsyncIterable<NodeEvent>} source
 */
async function* reporter(source) {
  // Node owns the destination, so it cannot be replaced later. Until the end it is cut off, which never passes.
  yield OPENING;
  const { runs, unowned } = await collect(source);
  try {
    if (!HAS_EVENTS) throw new Error("the reporter needs Node.js 20 or later; run each file with tracelock-node");
    if (unowned.length > 0) runs.push(ownRun(unowned, runs));
    const defaults = buildStamp();
    yield renderAfterOpening(runs.map((run) => suiteOf(run, defaults)));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    complain(message);
    process.exitCode = USAGE_STATUS;
    const files = runs.length > 0 ? runs.map((run) => run.file) : ["node"];
    yield renderAfterOpening(files.map((file) => unfinishedSuite(file, message)));
  }
}

/**
 * Sorts the events by test file. Node passes on those of one file together, and the guard's greeting leads them.
 * An event's own `file` would not do: it is where the test is defined, which may be a helper that many files share.
 * @param {AsyncIterable<NodeEvent>} source
 */
async function collect(source) {
  /** @type {Map<string, FileRun>} */
  const runs = new Map();
  const runOf = (/** @type {string} */ file) => {
    const run = runs.get(file) ?? new FileRun(file);
    runs.set(file, run);
    return run;
  };
  const unowned = [];
  let current;
  for await (const raw of source) {
    if (standsForFile(raw)) {
      const run = runOf(raw.data.file);
      const error = raw.data.details?.error;
      if (raw.data.details) run.exit = error ? exitOf(error) : { code: 0 };
      continue;
    }
    const event = simplify(raw);
    if (event?.kind === "begin") current = runOf(event.file);
    else if (event && current) current.add(event);
    else if (event) unowned.push(event);
  }
  return {
    runs: [...runs.values()].sort((a, b) => (a.file < b.file ? -1 : 1)),
    unowned: unowned.some((event) => event.kind === "end") ? unowned : [],
  };
}

/**
 * The runner wraps each file in a test that is named after it. So is a root hook that fails.
 * @param {NodeEvent} event
 */
function standsForFile({ data }) {
  const isAtTop = data?.nesting === 0 && data.line === 1 && data.column === 1;
  const isHook = data?.details?.error?.failureType === "hookFailed";
  return isAtTop && !isHook && typeof data.name === "string" && path.resolve(data.name) === data.file;
}

/** @param {{ exitCode?: number, signal?: string, message: string }} error */
function exitOf({ exitCode, signal, message }) {
  return exitCode || signal ? { code: exitCode, signal } : { stopped: message };
}

/**
 * Without `--test`, the tests ran in this process. As the events have ended, it got through them.
 * @param {import("./lib/events.cjs").Event[]} events
 * @param {FileRun[]} others
 */
function ownRun(events, others) {
  if (process.execArgv.includes("--test") || others.length > 0 || !process.argv[1]) {
    throw new Error("cannot tell which file each test is of; run `node --test` with its default process isolation");
  }
  const run = new FileRun(process.argv[1]);
  for (const event of events) run.add(event);
  run.add({ kind: "finish", isComplete: true, usesNodeTest: true });
  run.exit = { code: Number(process.exitCode ?? 0) };
  return run;
}

module.exports = reporter;
