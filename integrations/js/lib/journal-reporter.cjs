"use strict";
// The reporter in the launcher's child.

const { Transform } = require("node:stream");
const { simplify } = require("./events.cjs");
const journal = require("./journal.cjs");

module.exports = new Transform({
  writableObjectMode: true,
  transform(raw, _encoding, done) {
    const event = simplify(raw);
    if (event) journal.append(event);
    done();
  },
});
