"use strict";
// Makes a suite of one file's run, with an error for whatever went wrong outside its tests.

const { Cases } = require("./cases.cjs");
const { stemOf, workspacePath } = require("./paths.cjs");
const { declaredIn } = require("./properties.cjs");

/**
 * @typedef {import("./file-run.cjs").FileRun} FileRun
 * @typedef {import("./junit.cjs").Suite} Suite
 * @typedef {import("./properties.cjs").Facts} Facts
 */

const INCOMPLETE = "the run did not finish";
const LEFT_EARLY = `${INCOMPLETE}: node exited with status 0 before the end; look for a call of process.exit`;
/** Node's only word of an exception that no running test owns. */
const LATE_ERROR = /generated asynchronous activity after the test ended/;

/**
 * @param {FileRun} run
 * @param {Facts} facts What holds for each case that does not say otherwise.
 * @returns {Suite}
 */
function suiteOf(run, facts) {
  const [name, cases, scope] = [workspacePath(run.file), new Cases(run.file), { classname: stemOf(run.file), facts }];
  for (const test of run.tests) cases.addTest(test, scope);
  cases.addStray(declaredIn(run.diagnostics, name), "in a root hook");
  for (const failure of run.failures) cases.addError(scope, "<file>", failure);
  const error = runError(run, cases.showsFailure());
  if (error) cases.addError(scope, error.name, error);
  // On the suite, tracelock warns of them too.
  return { name, cases: cases.list, properties: [...cases.strayIds].map((id) => ["requirement", id]) };
}

/**
 * @param {FileRun} run
 * @param {boolean} showsFailure
 * @returns {import("./events.cjs").Detail & { name: string } | undefined}
 */
function runError(run, showsFailure) {
  const bad = badExit(run.exit);
  if (!bad) return run.isComplete ? undefined : { name: "<incomplete>", message: LEFT_EARLY };
  if (run.tests.length === 0 && run.failures.length === 0) {
    const cause = run.crash ? `: ${run.crash.message}` : "";
    return { name: "<load>", message: `${bad} before any test was reported${cause}`, text: run.crash?.text };
  }
  if (!run.isComplete) return { name: showsFailure ? "<incomplete>" : "<exit-status>", message: `${INCOMPLETE}: ${bad}` };
  const late = run.diagnostics.find((message) => LATE_ERROR.test(message));
  if (late) return { name: "<exit-status>", message: `${bad}: ${late}` };
  // Failed tests explain status 1, and no other.
  if (showsFailure && run.exit.code === 1) return undefined;
  return { name: "<exit-status>", message: `${bad}, which no failed test explains` };
}

/** @param {import("./file-run.cjs").Exit} exit */
function badExit({ code, signal, stopped }) {
  if (stopped) return `node was stopped (${stopped})`;
  if (signal) return `node was killed by ${signal}`;
  return code === 0 ? undefined : `node exited with status ${code}`;
}

/**
 * One result for the whole file.
 * @param {FileRun} run
 * @param {Facts} facts
 * @returns {Suite}
 */
function syntheticSuiteOf(run, facts) {
  const [cases, stem] = [new Cases(run.file), stemOf(run.file)];
  // A script that does not use node:test may well end in process.exit(0).
  const message = badExit(run.exit) ?? (run.usesNodeTest && !run.isComplete ? LEFT_EARLY : undefined);
  cases.addWhole("rr.synthetic", { classname: stem, facts }, stem, message ? { element: "failure", message } : undefined);
  return { name: workspacePath(run.file), cases: cases.list };
}

/**
 * Stands for a file of which nothing is known.
 * @param {string} file
 * @param {string} message
 * @returns {Suite}
 */
function unfinishedSuite(file, message) {
  const cases = new Cases(file);
  cases.addError({ classname: stemOf(file), facts: {} }, "<incomplete>", { message });
  return { name: workspacePath(file), cases: cases.list };
}

module.exports = { INCOMPLETE, suiteOf, syntheticSuiteOf, unfinishedSuite };
