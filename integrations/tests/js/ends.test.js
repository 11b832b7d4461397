const { test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");

const endings = {
  exit0: () => process.exit(0),
  exit3: () => process.exit(3),
  kill: () => process.kill(process.pid, "SIGKILL"),
  status: () => (process.exitCode = 3),
  late: () => void setTimeout(() => Promise.reject(new Error("late")), 50),
  linger: () => void setInterval(() => {}, 1000),
  wait: () => {
    console.log("waiting");
    return sleep(5000);
  },
};

test("first [rr:REQ-1]", () => {});
test("second", () => {
  if (process.env.FAIL) throw new Error("no");
});
test("ends", async () => {
  await sleep(50);
  await endings[process.env.ENDING]();
});
test("last", () => {});
