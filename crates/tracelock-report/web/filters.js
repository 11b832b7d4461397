import { fill, h } from "./dom.js";
import { forgetPages } from "./table.js";
import { number } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Context } from "./types.js" */

/**
 * A choice among the values that the rows have. `name` is its key in the address.
 * One that is `linkOnly` has too many values to list, so it shows only the one that the address names.
 * @template Row
 * @typedef {{ name: string, label: string, of: (row: Row) => string | undefined | false | (string | undefined | false)[], word?: (value: string) => string, linkOnly?: boolean }} Facet
 */

/**
 * Rows under a search box and facets. The filters are kept in the address.
 * @template Row
 * @param {Context} context
 * @param {Row[]} rows
 * @param {{ label: string, text: (row: Row) => unknown[], facets?: Facet<Row>[], render: (rows: Row[]) => Child }} options
 */
export function filtered({ query, setQuery, printing }, rows, { label, text, facets = [], render }) {
  if (printing || !rows.length) return render(rows);
  const [results, count] = [h("div"), h("span", { role: "status" })];
  /** @type {string[]} */
  const texts = [];

  function show() {
    const words = (query.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = facets.flatMap((facet) => {
      const value = query.get(facet.name);
      return value ? [{ facet, value }] : [];
    });
    const matches = rows.filter(
      (row, at) =>
        chosen.every(({ facet, value }) => valuesOf(facet, row).includes(value)) &&
        words.every((word) => (texts[at] ??= text(row).filter(Boolean).join("\n").toLowerCase()).includes(word)),
    );
    fill(count, `${number(matches.length)} of ${number(rows.length)}`);
    fill(results, matches.length ? render(matches) : h("p", { class: "empty" }, "Nothing matches these filters."));
  }

  /** @param {string} name */
  const keep = (name) => (/** @type {{ target: HTMLInputElement }} */ event) => {
    setQuery(name, event.target.value);
    forgetPages();
    show();
  };
  const search = h("input", {
    type: "search",
    "aria-label": label,
    placeholder: `${label} ( / )`,
    value: query.get("q"),
    oninput: keep("q"),
  });
  const selects = facets.map((facet) => select(facet, rows, query.get(facet.name), keep(facet.name)));
  show();
  return [h("div", { class: "filters", role: "search" }, search, selects, count), results];
}

/**
 * @template Row
 * @param {Facet<Row>} facet
 * @param {Row} row
 */
function valuesOf(facet, row) {
  const values = facet.of(row);
  return Array.isArray(values) ? values : [values];
}

/**
 * Left out if it could not narrow anything.
 * @template Row
 * @param {Facet<Row>} facet
 * @param {Row[]} rows
 * @param {string | null} chosen
 * @param {(event: any) => void} onchange
 */
function select(facet, rows, chosen, onchange) {
  if (facet.linkOnly && !chosen) return null;
  const counts = new Map(chosen ? [[chosen, 0]] : []);
  for (const row of rows) {
    for (const value of valuesOf(facet, row)) {
      if (value && (!facet.linkOnly || value === chosen)) counts.set(value, (counts.get(value) ?? 0) + 1);
    }
  }
  if (!chosen && [...counts.values()].every((count) => count === rows.length)) return null;
  const options = [...counts.keys()]
    .sort()
    .map((value) =>
      h(
        "option",
        { value, selected: value === chosen },
        `${facet.word?.(value) ?? value} (${number(counts.get(value) ?? 0)})`,
      ),
    );
  return h(
    "select",
    { "aria-label": facet.label, onchange },
    h("option", { value: "" }, `${facet.label}: all`),
    options,
  );
}
