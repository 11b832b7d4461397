"use strict";
// What a test's process and the process that reports on it agree on.

const GUARD = require.resolve("./guard.cjs");

module.exports = {
  GUARD,
  /** What the reporter appends to NODE_OPTIONS. */
  GUARD_OPTION: ` --require="${GUARD.replace(/["\\]/g, "\\$&")}"`,
  /** The type of the guard's events among those of node:test. */
  GUARD_EVENT: "tracelock:guard",
  /** The variable in which the launcher names its journal. */
  JOURNAL: "TRACELOCK_NODE_JOURNAL",
  VERIFIES: require.resolve("../verifies.cjs"),
  /** Whether node:test's events say enough to make a case of each test. */
  HAS_EVENTS: Number.parseInt(process.versions.node, 10) >= 20,
};
