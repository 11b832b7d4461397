"use strict";
// Reduces node:test's events, which differ between versions and hold live errors, to plain data.

const { inspect, stripVTControlCharacters } = require("node:util");
const { GUARD_EVENT } = require("./child.cjs");

/**
 * @typedef {{ type: string, data: any }} NodeEvent
 * @typedef {{ message: string, text?: string }} Detail
 * @typedef {Detail & { type: string }} Failure `type` is node's `failureType`.
 * @typedef {object} End
 * @property {"end"} kind
 * @property {number} nesting
 * @property {string} name
 * @property {string} place Where the test is defined. Its diagnostics have the same.
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} seconds
 * @property {boolean} isSuite
 * @property {boolean} isRetry
 * @property {string} [skip] Why the result proves nothing.
 * @property {Failure} [failure]
 * @typedef {End
 *   | { kind: "start", nesting: number, name: string }
 *   | { kind: "diagnostic", nesting: number, place: string, message: string }
 *   | { kind: "begin", file: string }
 *   | { kind: "crash" } & Detail
 *   | { kind: "finish", isComplete: boolean, usesNodeTest: boolean }} Event
 */

/**
 * @param {NodeEvent} event
 * @returns {Event | undefined}
 */
function simplify({ type, data }) {
  switch (type) {
    case GUARD_EVENT:
      return data;
    case "test:start":
      return { kind: "start", nesting: data.nesting, name: data.name };
    case "test:diagnostic":
      return { kind: "diagnostic", nesting: data.nesting, place: placeOf(data), message: String(data.message) };
    case "test:pass":
    case "test:fail":
      return endOf(data, type === "test:fail");
    default:
      return undefined;
  }
}

/** @param {NodeEvent["data"]} data */
function placeOf({ file, line, column }) {
  return `${file}:${line}:${column}`;
}

/**
 * @param {NodeEvent["data"]} data
 * @param {boolean} hasFailed
 * @returns {End}
 */
function endOf(data, hasFailed) {
  const { nesting, name, file, line, details = {} } = data;
  const todo = reason(data.todo, "todo");
  const replayed = details.passed_on_attempt === undefined ? undefined : "not run: it passed in an earlier attempt";
  return {
    ...{ kind: "end", nesting, name, file, line },
    place: placeOf(data),
    seconds: (details.duration_ms ?? 0) / 1000,
    isSuite: details.type === "suite",
    isRetry: details.attempt > 0,
    skip: todo ?? reason(data.skip, "skipped") ?? reason(data.expectFailure, "expected to fail") ?? replayed,
    failure: hasFailed && !todo ? failureOf(details.error) : undefined,
  };
}

/**
 * @param {unknown} directive
 * @param {string} label
 */
function reason(directive, label) {
  if (directive === undefined || directive === false) return undefined;
  return typeof directive === "string" && directive ? `${label}: ${directive}` : label;
}

/**
 * @param {{ failureType?: string, cause?: unknown } | undefined} error Node's wrapper around what was thrown.
 * @returns {Failure}
 */
function failureOf(error) {
  return { type: error?.failureType ?? "", ...describeError(error?.cause ?? error) };
}

/**
 * @param {any} thrown
 * @returns {Detail}
 */
function describeError(thrown) {
  const [message, text] = [thrown?.message, thrown?.stack].map((part) =>
    stripVTControlCharacters([part, thrown].find((it) => it && typeof it === "string") ?? inspect(thrown)),
  );
  return { message: message.trim().split(/\r?\n/)[0], text };
}

module.exports = { describeError, simplify };
