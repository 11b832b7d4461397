// A test that calls process.exit(0) hides the tests after it, and node:test reports those before it as all there are.
if (process.env.NODE_TEST_CONTEXT && require("node:worker_threads").isMainThread) {
  // Processes that a test forks may exit as they like.
  process.execArgv = process.execArgv.filter((argument) => !argument.endsWith("tracelock-guard.cjs"));
  let finished = false;
  process.on("beforeExit", () => (finished = true));
  process.on("exit", (code) => {
    if (!finished && code === 0) process.exitCode = 1;
  });
}
