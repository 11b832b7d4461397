const { test } = require("node:test");

test("first", () => {});
test("exits", () => process.exit(0));
