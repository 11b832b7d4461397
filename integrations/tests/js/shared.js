const { test } = require("node:test");

module.exports = () => test("shared", () => {});
