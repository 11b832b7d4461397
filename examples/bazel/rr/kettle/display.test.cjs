"use strict";

const assert = require("node:assert");
const { test } = require("node:test");
const { verifies } = require(process.env.RR_NODE_VERIFIES);
const { shown } = require("./display.cjs");

test("rounds", (t) => {
  verifies(t, "REQ-2");
  assert.equal(shown(79.6), "80 °C");
});
