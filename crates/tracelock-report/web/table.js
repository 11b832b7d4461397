import { fill, h } from "./dom.js";
import { number } from "./words.js";

/** @import { Child } from "./dom.js" */

/**
 * @template Row
 * @typedef {{ label: Child, cell: (row: Row) => Child, class?: string }} Column
 */

const PAGE_SIZE = 100;

/**
 * The page that each named list is on, so that rendering a view again keeps it.
 * @type {Map<string, number>}
 */
const pages = new Map();

export const forgetPages = () => pages.clear();

/**
 * Makes every list under `root` show all its rows, or one page again.
 * @param {Element} root
 * @param {boolean} whole
 */
export function showWhole(root, whole) {
  const done = new Set();
  // A list that grows may bring lists of its own.
  for (let lists; (lists = [...root.querySelectorAll(".paged")].filter((it) => !done.has(it))).length;) {
    for (const list of lists) {
      done.add(list);
      list.dispatchEvent(new CustomEvent("whole", { detail: whole }));
    }
  }
}

/**
 * A list of any length, a page at a time.
 * @template Row
 * @param {Row[]} rows
 * @param {(rows: Row[]) => Child} render
 * @param {{ name?: string, empty?: string, size?: number, start?: number }} [options] `start` is a row to open on
 */
export function paged(rows, render, { name, empty = "None.", size = PAGE_SIZE, start = 0 } = {}) {
  if (!rows.length) return h("p", { class: "empty" }, empty);
  if (rows.length <= size) return h("div", null, render(rows));

  const last = Math.ceil(rows.length / size) - 1;
  let page = Math.min(pages.get(name ?? "") ?? Math.floor(Math.max(start, 0) / size), last);
  const [body, range] = [h("div"), h("span", { role: "status" })];
  /** @type {[string, () => number][]} */
  const steps = [
    ["First", () => 0],
    ["Previous", () => Math.max(page - 1, 0)],
    ["Next", () => Math.min(page + 1, last)],
    ["Last", () => last],
  ];
  const buttons = steps.map(([label, to]) => h("button", { type: "button", onclick: () => turn(to()) }, label));
  const list = h("div", { class: "paged" }, h("div", { class: "pager" }, range, buttons), body);

  function show() {
    fill(body, render(rows.slice(page * size, (page + 1) * size)));
    fill(
      range,
      `${number(page * size + 1)}–${number(Math.min((page + 1) * size, rows.length))} of ${number(rows.length)}`,
    );
    buttons.forEach((button, at) => button.setAttribute("aria-disabled", String(steps[at][1]() === page)));
  }

  /** @param {number} to */
  function turn(to) {
    page = to;
    if (name) pages.set(name, page);
    show();
    if (list.getBoundingClientRect().top < 0) list.scrollIntoView();
  }

  list.addEventListener("whole", (event) =>
    /** @type {CustomEvent} */ (event).detail ? fill(body, render(rows)) : show(),
  );
  show();
  return list;
}

/**
 * A table of any length. A column that is false is left out.
 * @template Row
 * @param {Row[]} rows
 * @param {(Column<Row> | false | undefined)[]} columns
 * @param {Parameters<typeof paged>[2]} [options]
 */
export function table(rows, columns, options) {
  const shown = columns.filter((column) => !!column);
  const head = () =>
    h(
      "tr",
      null,
      shown.map((it) => h("th", { scope: "col", class: it.class }, it.label)),
    );
  /** @param {Row} row */
  const line = (row) =>
    h(
      "tr",
      null,
      shown.map((it) => h("td", { class: it.class }, it.cell(row))),
    );
  /** @param {Row[]} some */
  const render = (some) =>
    h("div", { class: "table" }, h("table", null, h("thead", null, head()), h("tbody", null, some.map(line))));
  return paged(rows, render, options);
}
