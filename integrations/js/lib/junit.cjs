"use strict";

/**
 * @typedef {import("./properties.cjs").Property} Property
 * @typedef {import("./events.cjs").Detail & { element: "failure" | "error" | "skipped" | "flakyFailure" }} Outcome
 * @typedef {object} Case
 * @property {string} classname
 * @property {string} name
 * @property {number} [line]
 * @property {number} [seconds]
 * @property {Property[]} properties
 * @property {Outcome} [outcome] A plain pass has none.
 * @typedef {{ name: string, cases: Case[], properties?: Property[] }} Suite
 */

const OPENING = '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n';
const ILLEGAL_IN_XML = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

/**
 * @param {string} text
 * @param {RegExp} special The characters to write as references.
 */
function escape(text, special) {
  return text
    .replace(ILLEGAL_IN_XML, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replace(special, (char) => ({ "<": "&lt;", ">": "&gt;", "&": "&amp;" })[char] ?? `&#${char.charCodeAt(0)};`);
}

/** @param {Record<string, string | number | undefined>} values */
function attributes(values) {
  return Object.entries(values)
    .map(([name, value]) => (value === undefined ? "" : ` ${name}="${escape(String(value), /[<>&"\t\n\r]/g)}"`))
    .join("");
}

/**
 * @param {Property[]} properties
 * @param {string} indent
 */
function renderProperties(properties, indent) {
  const lines = properties.map(([name, value]) => `${indent}  <property${attributes({ name, value })}/>\n`);
  return lines.length > 0 ? `${indent}<properties>\n${lines.join("")}${indent}</properties>\n` : "";
}

/** @param {Outcome} outcome */
function renderOutcome({ element, message, text = "" }) {
  return `      <${element}${attributes({ message })}>${escape(text, /[<>&\r]/g)}</${element}>\n`;
}

/** @param {Case} testcase */
function renderCase({ classname, name, line, seconds = 0, properties, outcome }) {
  const body = renderProperties(properties, "      ") + (outcome ? renderOutcome(outcome) : "");
  return `    <testcase${attributes({ classname, name, line, time: seconds.toFixed(6) })}>\n${body}    </testcase>\n`;
}

/** @param {Suite} suite */
function renderSuite({ name, cases, properties = [] }) {
  const [failures, errors, skipped] = ["failure", "error", "skipped"].map(
    (element) => cases.filter(({ outcome }) => outcome?.element === element).length,
  );
  const time = cases.reduce((sum, { seconds = 0 }) => sum + seconds, 0).toFixed(6);
  const header = attributes({ name, tests: cases.length, failures, errors, skipped, time });
  return `  <testsuite${header}>\n${renderProperties(properties, "    ")}${cases.map(renderCase).join("")}  </testsuite>\n`;
}

/** @param {Suite[]} suites */
function renderAfterOpening(suites) {
  return `${suites.map(renderSuite).join("")}</testsuites>\n`;
}

/** @param {Suite[]} suites */
function render(suites) {
  return OPENING + renderAfterOpening(suites);
}

module.exports = { OPENING, render, renderAfterOpening };
