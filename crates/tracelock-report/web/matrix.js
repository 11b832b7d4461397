import { h } from "./dom.js";
import { filtered } from "./filters.js";
import { badge, entityLink, facts, notice, pageHead, progress, section, table } from "./widgets.js";

/** @import { Coverage, Matrix } from "./parts.js" */
/** @import { Context } from "./types.js" */

const MEANINGS = new Map([
  ["passing", "its own set is verified"],
  ["failing", "a case failed"],
  ["covered", "it has tests, which do not yet verify it"],
  ["planned", "it has only draft tests"],
  ["gap", "it has no test"],
  ["na", "it is not part of the configuration"],
]);
/** As many as fit across A4. */
const COLUMNS_ON_PAPER = 4;

/** @param {string | undefined} state */
const cell = (state) => (state === "na" ? h("span", { class: "muted" }, "n/a") : badge(state));

/** @param {Record<string, Coverage>} coverage */
export const coverageFacts = (coverage) =>
  facts(
    Object.entries(coverage).map(([name, it]) => [
      name,
      it.applicable ? progress(it.covered, it.applicable) : "nothing applies",
    ]),
  );

/** @param {Context} context */
export async function matrixView(context) {
  const [matrix, lines] = await Promise.all([context.store.part("matrix"), context.store.lines()]);
  const columns = matrix.columns.length ? matrix.columns : ["State"];
  const width = context.printing ? COLUMNS_ON_PAPER : columns.length;
  const bands = Array.from({ length: Math.ceil(columns.length / width) }, (_, at) =>
    columns.slice(at * width, (at + 1) * width),
  );

  /** @typedef {Matrix["rows"][number]} Row */
  /** @param {Row[]} rows */
  const render = (rows) =>
    bands.map((band) =>
      table(
        rows,
        [
          { label: "Requirement", class: "wide", cell: (row) => [entityLink(row.id), " ", lines.get(row.id)?.title] },
          ...band.map((name) => ({
            label: name,
            class: "cell",
            cell: (/** @type {Row} */ row) => cell(row.cells?.[name] ?? row.state),
          })),
        ],
        { name: "matrix" },
      ),
    );
  return [
    pageHead("Matrix", "How each requirement stands in each configuration, by its own tests."),
    matrix.note && notice("none", matrix.note),
    filtered(context, matrix.rows, {
      label: "Search the requirements",
      text: (row) => [row.id, lines.get(row.id)?.title],
      facets: [
        { name: "state", label: "State", of: (row) => row.state ?? [...new Set(Object.values(row.cells ?? {}))] },
      ],
      render,
    }),
    h(
      "div",
      { class: "halves" },
      section(
        matrix.hasResults ? "Passing" : "Linked to a test",
        h("div", { class: "card" }, coverageFacts({ ...matrix.coverage.perConfig, Overall: matrix.coverage.overall })),
      ),
      section(
        "Key",
        h("div", { class: "card" }, facts([...MEANINGS].map(([state, meaning]) => [cell(state), meaning]))),
      ),
    ),
    matrix.gaps.length > 0 &&
      section(
        "To do",
        table(matrix.gaps, [
          { label: "Requirement", class: "key", cell: (it) => entityLink(it.requirement) },
          { label: "In", cell: (it) => it.configurations.join(", ") },
          { label: "Next step", class: "wide", cell: (it) => it.action },
        ]),
      ),
  ];
}
