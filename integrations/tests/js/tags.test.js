const { after, before, beforeEach, describe, it, test } = require("node:test");
const { verifies } = require(process.env.RR_NODE_VERIFIES);

before((t) => verifies(t, "REQ-1"));
after((t) => verifies(t, "REQ-2"));
describe("each", () => {
  before((t) => verifies(t, "REQ-5"));
  beforeEach((t) => verifies(t, "REQ-3"));
  it("tagged", () => {});
});
test("parent", async (t) => {
  verifies(t, "REQ-4", "hil");
  await t.test("child", () => {});
});
test("last", () => {});
