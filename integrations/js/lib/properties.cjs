"use strict";

const { warn } = require("./console.cjs");

/**
 * @typedef {Record<string, string>} Facts The level and the build stamps, by property name.
 * @typedef {[name: string, value: string]} Property
 * @typedef {{ ids: string[], facts: Facts, measurements: Property[] }} Declared
 */

const NAME_TAG = /[ \t]?\[rr:([^\]]*)\]/g;
const splitIds = (/** @type {string} */ text) => text.split(/[\s,]+/).filter(Boolean);

/** @param {string} name */
function idsInName(name) {
  return [...name.matchAll(NAME_TAG)].flatMap((tag) => splitIds(tag[1]));
}

/** @param {string} name */
function withoutTags(name) {
  return name.replace(NAME_TAG, "").trim();
}

/**
 * The stamps in TRACELOCK_BUILD.
 * @returns {Facts}
 */
function buildStamp() {
  const items = (process.env.TRACELOCK_BUILD ?? "").split(",").filter((item) => item.trim());
  return Object.fromEntries(
    items.map((item) => {
      const [key, value] = splitPair(item.includes("=") ? item : `commit=${item}`);
      if (key && value) return [`artifact.${key}`, value];
      throw new Error(`TRACELOCK_BUILD has an empty key or value in "${item.trim()}"; write KEY=VALUE`);
    }),
  );
}

/** @param {string} text */
function splitPair(text) {
  const [key, ...rest] = text.split("=");
  return [key.trim(), rest.join("=").trim()];
}

/**
 * Reads diagnostics of the form `rr.NAME=VALUE`.
 * @param {string[]} diagnostics
 * @param {string} owner Names the test in warnings.
 * @returns {Declared}
 */
function declaredIn(diagnostics, owner) {
  /** @type {Declared} */
  const declared = { ids: [], facts: {}, measurements: [] };
  for (const diagnostic of diagnostics.filter((message) => /^rr\.[^=]*=/.test(message))) {
    const [name, value] = splitPair(diagnostic.slice("rr.".length));
    if (!value) warn(`${owner}: the diagnostic "${diagnostic}" has no value and is ignored`);
    else if (/^requirements?$/.test(name)) declared.ids = [...new Set([...declared.ids, ...splitIds(value)])];
    else if (/^(level$|artifact\..)/.test(name)) declared.facts[name] = value;
    else if (/^measurement\../.test(name)) declared.measurements.push([name, value]);
    else warn(`${owner}: "${diagnostic}" is ignored; use rr.requirement, .level, .artifact.KEY or .measurement.NAME`);
  }
  return declared;
}

/**
 * In the order that all hooks keep.
 * @param {Declared} declared
 * @param {string} file
 * @returns {Property[]}
 */
function propertiesOf({ ids, facts: { level, ...stamps }, measurements }, file) {
  return /** @type {Property[]} */ ([
    ...ids.map((id) => ["requirement", id]),
    ...(level ? [["level", level]] : []),
    ...Object.entries(stamps).sort(([a], [b]) => (a < b ? -1 : 1)),
    ...measurements,
    ["rr.file", file],
  ]);
}

module.exports = { buildStamp, declaredIn, idsInName, propertiesOf, withoutTags };
