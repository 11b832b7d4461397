#!/usr/bin/env node
"use strict";

const { parseArgs } = require("node:util");
const { launch } = require("./launcher.cjs");
const { USAGE_STATUS, complain } = require("./lib/console.cjs");

const HELP = `Runs one node:test file, writes JUnit XML for tracelock, and exits as node did.

Usage: tracelock-node [OPTION]... TEST_FILE [ARGUMENT]...

  -o, --output FILE  The report [default: $XML_OUTPUT_FILE]
      --level LEVEL  The level of cases that declare none
  -h, --help         Print this help
  -V, --version      Print the version

All that follows TEST_FILE is passed to it. For several files, use
  node --test --test-reporter=tracelock-node/reporter --test-reporter-destination=FILE`;

const options = /** @type {const} */ ({
  output: { type: "string", short: "o" },
  level: { type: "string" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "V" },
});

/** @param {string[]} words */
function main(words) {
  const { tokens } = parseArgs({ args: words, options, strict: false, tokens: true });
  const start = tokens.find((token) => token.kind === "positional")?.index ?? words.length;
  const { values } = parseArgs({ args: words.slice(0, start), options });
  const [test, ...args] = words.slice(start);
  if (values.help) return console.log(HELP);
  if (values.version) return console.log(`tracelock-node ${require("./package.json").version}`);
  if (!test) throw new Error("name the test file to run");
  if (!(values.output ?? process.env.XML_OUTPUT_FILE)) {
    throw new Error("name the report with --output, before the test file, or set XML_OUTPUT_FILE");
  }
  launch({ test, args, level: values.level, output: values.output });
}

try {
  main(process.argv.slice(2));
} catch (error) {
  complain(`${/** @type {Error} */ (error).message}; see --help`);
  process.exitCode = USAGE_STATUS;
}
