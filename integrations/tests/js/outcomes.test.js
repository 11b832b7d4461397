const { describe, it, test } = require("node:test");
const { verifies } = require("tracelock-node");

test("passes", (t) => verifies(t, "REQ-1", "sil"));
test("fails", (t) => {
  verifies(t, "REQ-2");
  throw new Error("too <hot>\nsecond line");
});
test("skips", (t) => {
  verifies(t, "REQ-3");
  t.skip("no rig");
});
test("two raw ids", (t) => {
  t.diagnostic("rr.requirement=REQ-4");
  t.diagnostic("rr.requirement=REQ-5");
});
test("two ids", (t) => {
  verifies(t, "REQ-6");
  verifies(t, "REQ-7");
});
test("bad id", (t) => verifies(t, "REQ-1, REQ-2"));
test("own stamp [rr:REQ-8]", (t) => t.diagnostic("rr.artifact.board=a=b"));
test("too slow", (t) => t.diagnostic("rr.measurement.latency=6 ms < 5 ms"));
test.todo("todo that passes", () => {});
test.todo("todo that fails", () => Promise.reject(new Error("later")));
test("fails after skip", (t) => {
  t.skip();
  throw "a string";
});
test("twin", () => Promise.reject(new Error("first")));
test("twin", () => {});
test('温度 <&"> \0', () => console.log("output"));
test("times out", { timeout: 5 }, (t) => new Promise(() => setTimeout(() => t.name, 50)));
test.todo("todo parent", (t) => t.test("child", () => {}));
describe("empty", () => {});
describe.skip("skipped", () => it("unseen", () => {}));
describe("outer", () => {
  it("parent", async (t) => {
    await t.test("good", () => {});
    await t.test("bad", () => Promise.reject(new Error("no")));
  });
});
