import { test } from "node:test";
import byDefault, { verifies } from "tracelock-node";

test("named", (t) => verifies(t, "REQ-1"));
test("default", (t) => byDefault(t, "REQ-2"));
