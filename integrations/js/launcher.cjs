"use strict";

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { GUARD, HAS_EVENTS, JOURNAL, VERIFIES } = require("./lib/child.cjs");
const { USAGE_STATUS, complain } = require("./lib/console.cjs");
const { FileRun } = require("./lib/file-run.cjs");
const journal = require("./lib/journal.cjs");
const { render } = require("./lib/junit.cjs");
const { buildStamp } = require("./lib/properties.cjs");
const { INCOMPLETE, suiteOf, syntheticSuiteOf, unfinishedSuite } = require("./lib/suite.cjs");

/** @type {NodeJS.Signals[]} */
const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR2"];

/**
 * Runs one test file in a child node, writes its report, and ends this process as the child ended.
 * @param {import("./launcher.d.cts").LaunchOptions} options
 */
async function launch({ test, args = [], level = "", output = process.env.XML_OUTPUT_FILE }) {
  try {
    const run = new FileRun(path.resolve(test));
    if (output) save(output, unfinishedSuite(run.file, INCOMPLETE));
    const defaults = { ...buildStamp(), ...(level && { level }) };
    const isPlain = !HAS_EVENTS || process.env.RR_NODE_TEST_PLAIN === "1";
    const { code, signal } = await execute(run, args, isPlain);
    if (output) save(output, (isPlain ? syntheticSuiteOf : suiteOf)(run, defaults));

    process.exitCode = signal ? 128 + os.constants.signals[signal] : code;
    if (signal) process.kill(process.pid, signal);
  } catch (error) {
    complain(/** @type {Error} */ (error).message);
    process.exitCode = USAGE_STATUS;
  }
}

/**
 * Runs the file, and tells `run` what happened.
 * @param {FileRun} run
 * @param {string[]} args
 * @param {boolean} isPlain
 * @returns {Promise<{ code: number, signal: NodeJS.Signals | null }>}
 */
async function execute(run, args, isPlain) {
  const scratch = fs.mkdtempSync(path.join(process.env.TEST_TMPDIR || os.tmpdir(), "tracelock-node-"));
  const events = path.join(scratch, "events.jsonl");
  const flags = [`--require=${GUARD}`, ...process.execArgv, ...(isPlain ? [] : reporterFlags())];
  // With an outer test runner's NODE_TEST_CONTEXT, node would ignore the reporters.
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined, RR_NODE_VERIFIES: VERIFIES, [JOURNAL]: events };
  const forward = (/** @type {NodeJS.Signals} */ signal) => child.kill(signal);
  for (const signal of FORWARDED) process.on(signal, forward);
  const child = spawn(process.execPath, [...flags, run.file, ...args], { env, stdio: "inherit" });
  try {
    const [code, signal] = await once(child, "exit");
    for (const event of journal.read(events)) run.add(event);
    run.exit = { code, signal };
    return { code, signal };
  } finally {
    for (const signal of FORWARDED) process.off(signal, forward);
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** Adds the journal to the user's reporters, or else to `spec`. Node wants a destination for each, once there are two. */
function reporterFlags() {
  const given = [...process.execArgv, ...(process.env.NODE_OPTIONS ?? "").split(/\s+/)];
  const has = (/** @type {string} */ flag) => given.some((word) => word.split("=")[0] === flag);
  return [
    ...(has("--test-reporter") ? [] : ["--test-reporter=spec"]),
    ...(has("--test-reporter-destination") ? [] : ["--test-reporter-destination=stdout"]),
    `--test-reporter=${pathToFileURL(require.resolve("./lib/journal-reporter.cjs"))}`,
    "--test-reporter-destination=stdout",
  ];
}

/**
 * Replaces the report in one step, so that no reader sees a part of it.
 * @param {string} output
 * @param {import("./lib/junit.cjs").Suite} suite
 */
function save(output, suite) {
  const draft = `${output}.${process.pid}.tmp`;
  try {
    if (fs.statSync(output, { throwIfNoEntry: false })?.isFile() === false) throw new Error("it is no regular file");
    fs.mkdirSync(path.dirname(output), { recursive: true });
    fs.writeFileSync(draft, render([suite]));
    fs.renameSync(draft, output);
  } catch (cause) {
    throw new Error(`cannot write the report ${output}: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

module.exports = { launch };
