const { test } = require("node:test");
const assert = require("node:assert");
const { fork } = require("node:child_process");
const { once } = require("node:events");

test("forks", async () => {
  assert.equal(process.env.NODE_OPTIONS, undefined);
  const child = fork(require.resolve("./exits-at-once.test.js"), { stdio: "ignore" });
  assert.deepEqual(await once(child, "exit"), [0, null]);
});
