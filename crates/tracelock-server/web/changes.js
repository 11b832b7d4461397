// How entities differ between two versions.

import { h } from "../../tracelock-report/web/dom.js";
import { entityLinks, paged } from "../../tracelock-report/web/widgets.js";
import { listOf } from "./values.js";

/** @import { Line } from "../../tracelock-report/web/parts.js" */
/** @import { EntityChange, FieldValue } from "./types.js" */

const TONES = { added: "good", removed: "bad", modified: "warn" };

/**
 * Marks the words between those that both sides begin and end with, or the items that the other side lacks.
 * @param {FieldValue} value
 * @param {FieldValue} other
 * @param {"del" | "ins"} mark
 */
function marked(value, other, mark) {
  if (value === null) return h("span", { class: "muted" }, "—");
  if (Array.isArray(value)) return value.map((it) => h("div", null, listOf(other).includes(it) ? it : h(mark, null, it)));
  const [words, others] = [value, String(other ?? "")].map((it) => it.split(/(\s+)/));
  const most = Math.min(words.length, others.length);
  let [head, tail] = [0, 0];
  while (head < most && words[head] === others[head]) head++;
  while (head + tail < most && words.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const end = words.length - tail;
  return [words.slice(0, head).join(""), h(mark, null, words.slice(head, end).join("")), words.slice(end).join("")];
}

/** @param {{name: string, old: FieldValue, new: FieldValue}[]} fields */
export function fieldChanges(fields) {
  if (!fields.length) return null;
  const rows = fields.map((it) =>
    h("tr", null, h("th", { scope: "row" }, it.name), h("td", null, marked(it.old, it.new, "del")), h("td", null, marked(it.new, it.old, "ins"))),
  );
  const head = h("tr", null, ["Field", "Before", "After"].map((it) => h("th", { scope: "col" }, it)));
  return h("table", { class: "comparison" }, h("thead", null, head), h("tbody", null, rows));
}

/** @param {EntityChange} change */
export const changedFields = ({ fields }) => fieldChanges(Object.entries(fields ?? {}).map(([name, it]) => ({ name, ...it })));

/** @param {EntityChange[]} changes @param {Map<string, Line>} lines @param {string} empty */
export function entityChanges(changes, lines, empty) {
  /** @param {EntityChange} it */
  const card = (it) =>
    h(
      "div",
      { class: "card" },
      h("h3", null, h("span", { class: `badge ${TONES[it.change]}` }, it.change), " ", entityLinks([it.id], lines), " ", it.title),
      changedFields(it),
    );
  return paged(changes, (some) => some.map(card), { name: "changes", empty, size: 50 });
}
