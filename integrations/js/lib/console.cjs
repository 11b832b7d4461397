"use strict";

/** The exit status when the hook itself cannot do its work. */
const USAGE_STATUS = 2;

/** @param {string} message */
function complain(message) {
  process.stderr.write(`tracelock-node: error: ${message}\n`);
}

/** @param {string} message */
function warn(message) {
  process.stderr.write(`tracelock-node: warning: ${message}\n`);
}

module.exports = { USAGE_STATUS, complain, warn };
