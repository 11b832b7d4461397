const { after, test } = require("node:test");

after(() => Promise.reject(new Error("still hot")));
test("passes [rr:REQ-1]", () => {});
