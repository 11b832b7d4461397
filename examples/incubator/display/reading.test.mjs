import assert from "node:assert/strict";
import test from "node:test";
import { verifies } from "tracelock-node";
import { shown } from "./reading.mjs";

test("rounds to a tenth", (t) => {
  verifies(t, "REQ-5");
  assert.equal(shown(36.46, 5000), "36.5 °C");
});

test("hides an old reading", (t) => {
  verifies(t, "REQ-5");
  assert.equal(shown(36.46, 5001), "--.- °C");
});
