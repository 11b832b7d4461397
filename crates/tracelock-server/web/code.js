// A file of the repository, with the annotations in it.

import { h } from "../../tracelock-report/web/dom.js";
import { groupBy } from "../../tracelock-report/web/store.js";
import { entityLinks, href, pageHead, paged } from "../../tracelock-report/web/widgets.js";
import { get } from "./api.js";

const LINES_ON_A_PAGE = 2000;

/** @param {string} path @param {number} line */
export const sourceHref = (path, line) => href("code", path, line ? { line: String(line) } : undefined);

/** @type {import("../../tracelock-report/web/types.js").View} */
export async function codeView({ store, argument: path, query }) {
  const [source, annotations, entities] = await Promise.all([
    /** @type {Promise<{text: string}>} */ (get("source", { path })),
    store.part("annotations"),
    store.lines(),
  ]);
  const linked = Number(query.get("line"));
  const byLine = groupBy(annotations.filter((it) => it.path === path), (it) => [String(it.line)]);
  const lines = source.text.replace(/\r?\n$/, "").split(/\r?\n/).map((text, at) => ({ text, line: at + 1 }));
  /** @param {{text: string, line: number}} row */
  const row = ({ text, line }) =>
    h(
      "div",
      { class: line === linked && "linked" },
      h("a", { class: "line-number", href: sourceHref(path, line), tabindex: -1 }, line),
      h("code", null, text),
      byLine.get(String(line))?.map((it) => h("span", { class: "chip" }, `${it.relation} `, entityLinks(it.ids, entities))),
    );
  const listing = paged(lines, (some) => h("div", { class: "listing" }, some.map(row)), { name: "code", size: LINES_ON_A_PAGE, start: linked - 1 });
  return [pageHead(path.split("/").pop(), path), listing];
}
