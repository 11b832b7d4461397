"use strict";
// The file in which the launcher's child leaves its events. Each is written at once, so it outlives a crash.

// Taken now, as tests may mock `fs`.
const { existsSync, openSync, readFileSync, writeSync } = require("node:fs");

/** @typedef {import("./events.cjs").Event} Event */

// Test loaders may clear the module cache between the guard and the reporter.
const DESCRIPTOR = Symbol.for("tracelock-node.journal");

/** @param {string} file */
function open(file) {
  Object.defineProperty(process, DESCRIPTOR, { value: openSync(file, "a") });
}

/** @param {Event} event */
function append(event) {
  const descriptor = Reflect.get(process, DESCRIPTOR);
  if (descriptor !== undefined) writeSync(descriptor, `${JSON.stringify(event)}\n`);
}

/**
 * A last line that was cut off is left out.
 * @param {string} file
 * @returns {Event[]}
 */
function read(file) {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

module.exports = { append, open, read };
