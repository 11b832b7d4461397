const { describe, it, test } = require("node:test");
const { verifies } = require(process.env.RR_NODE_VERIFIES);

const fail = () => Promise.reject(new Error("stuck"));

for (const n of [1, 2, 3]) test(`passes ${n} [rr:REQ-${n}]`, () => {});
test("tagged", async (t) => {
  verifies(t, "REQ-1");
  await t.test("fails", fail);
});
describe("named [rr:REQ-2]", () => {
  it("fails", fail);
});
test("passing", async (t) => {
  verifies(t, "REQ-4");
  await t.test("passes", () => {});
});
