import { h, joined } from "./dom.js";
import { badge, chips, facts, table } from "./widgets.js";
import { plain } from "./words.js";

/** @import { Case, Measurement, Result } from "./parts.js" */

const OPERATORS = new Map([
  ["<=", "≤"],
  [">=", "≥"],
  ["==", "="],
]);

/** @param {string | undefined} text */
export const message = (text) => text && h("pre", { class: "message", tabindex: text.length > 400 && 0 }, text);

/**
 * What happened to a case: its message, and each result with its rig and measurements.
 * @param {Case} testCase
 * @param {boolean} [inFull] with who ran it, when and on which build
 */
export function results(testCase, inFull = false) {
  const all = testCase.results ?? [];
  return [
    !all.some((it) => it.message === testCase.message) && message(testCase.message),
    all.map((it) => result(it, inFull)),
  ];
}

/**
 * @param {Result} result
 * @param {boolean} inFull
 */
function result(
  { status, reason, flaky, configuration, environment, unit, measurements, build, provenance, message: text },
  inFull,
) {
  const where = [
    ["rig", environment],
    ["configuration", configuration],
    ["unit", unit],
  ].map(([name, value]) => value && [h("span", { class: "muted" }, name), " ", value]);
  return h(
    "div",
    { class: "result" },
    h("div", null, badge(status), " ", joined(where, " · "), chips([reason, flaky && "flaky"])),
    message(text),
    measurements && measurementTable(measurements),
    inFull &&
      facts([
        ["Build", plain(build)],
        ["Operator", provenance?.operator],
        ["Tool", provenance?.tool],
        ["Started", provenance?.started_at],
        ["Finished", provenance?.finished_at],
        ["Unit of", provenance?.unit_of],
        ["Lot", provenance?.lot],
        [
          "Artefacts",
          provenance?.artefacts.map((it) => h("div", null, it.uri, " ", h("code", { class: "muted" }, it.hash))),
        ],
      ]),
  );
}

/** @param {Measurement[]} measurements */
const measurementTable = (measurements) =>
  table(measurements, [
    { label: "Measurement", cell: (it) => it.name },
    { label: "Value", class: "number tight", cell: (it) => it.value },
    {
      label: "Limit",
      class: "number tight",
      cell: ({ limit }) => limit && `${OPERATORS.get(limit.op) ?? limit.op} ${limit.value}`,
    },
    { label: "Margin", class: "number tight", cell: (it) => it.margin },
    {
      label: "Result",
      class: "tight",
      cell: (it) => badge(it.within_limit === null ? "not judged" : it.within_limit ? "within limit" : "out of limit"),
    },
  ]);
