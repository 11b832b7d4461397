const { after, before, beforeEach, describe, it, test } = require("node:test");

const fail = () => Promise.reject(new Error("no rig"));

describe("before", () => {
  before(fail);
  it("cancelled [rr:REQ-1]", () => {});
});
describe("beforeEach", () => {
  beforeEach(fail);
  it("not run", () => {});
});
describe("after", () => {
  after(fail);
  it("passes [rr:REQ-2]", () => {});
});
test("impatient", { timeout: 20 }, (t) => t.test("cancelled", () => new Promise((done) => setTimeout(done, 200))));
test("parent", async (t) => {
  await t.test("passes", () => {});
  await fail();
});
