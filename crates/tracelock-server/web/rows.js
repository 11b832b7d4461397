// Inputs for lists of structured values.

import { h } from "../../tracelock-report/web/dom.js";
import { announceInput, button, field, removeButton, select, textInput } from "./controls.js";
import { isMapping, isTrue, keeping, listOf, namesOf, textOf, unlessEmpty } from "./values.js";

/** @import { Control } from "./types.js" */

/**
 * @param {string} noun
 * @param {any[]} items
 * @param {(item: any) => Control} control For one item; for a new one it is given undefined.
 * @returns {Control}
 */
export function repeated(noun, items, control) {
  /** @type {Set<Control>} */
  const rows = new Set();
  const list = h("div", {});
  const adder = button(`Add ${noun}`, () => add(undefined).querySelector("input")?.focus());

  /** @param {unknown} item */
  function add(item) {
    const row = keeping(item, control(item));
    const remove = removeButton(`Remove this ${noun}`, () => {
      rows.delete(row);
      element.remove();
      adder.focus();
      announceInput(list);
    });
    const element = h("div", { class: "form-row" }, row.element, remove);
    rows.add(row);
    return list.appendChild(element);
  }
  items.forEach(add);
  const read = () => unlessEmpty([...rows].map((row) => row.read()).filter((it) => it !== undefined));
  return { element: h("div", {}, list, adder), read };
}

/** One line for a value of any shape, which keeps that shape. @param {string} label @param {unknown} value @returns {Control} */
function cell(label, value) {
  if (typeof value === "boolean") {
    const choice = select(["true", "false"], String(value));
    return keeping(value, { element: field(label, choice), read: () => isTrue(choice.value) });
  }
  const fixed = listOf(value).some((it) => typeof it === "object") || textOf(value).includes("\n");
  const input = textInput(textOf(value), { readonly: fixed });
  const element = field(label, input, fixed ? "Change this value in its file." : undefined);
  /** A number stays a number, unless that would change its digits. @param {string} text */
  const typed = (text) =>
    listOf(value).some((it) => typeof it === "number") && Number.isFinite(+text) && String(+text) === text ? Number(text) : text;
  const read = () => (Array.isArray(value) ? unlessEmpty(namesOf(input.value).map(typed)) : input.value.trim() ? typed(input.value.trim()) : undefined);
  return keeping(value, { element, read });
}

/** @param {string[]} keys @param {unknown} value */
export const rowsInput = (keys, value) =>
  repeated("row", listOf(value), (item) => {
    const row = isMapping(item) ? item : { [keys[0]]: item };
    const cells = keys.map((key) => cell(key, row[key]));
    function read() {
      const all = { ...row, ...Object.fromEntries(keys.map((key, at) => [key, cells[at].read()])) };
      return Object.values(all).some((it) => it !== undefined) ? all : undefined;
    }
    return { element: h("div", { class: "form-cells" }, ...cells.map((it) => it.element)), read };
  });

/** @param {unknown} value @returns {Control} */
export function mappingInput(value) {
  const { element, read } = repeated("entry", Object.entries(isMapping(value) ? value : {}), (entry) => {
    const [key, content] = [cell("Name", entry?.[0]), cell("Value", entry?.[1])];
    return {
      element: h("div", { class: "form-cells" }, key.element, content.element),
      read: () => (key.read() || content.read() ? [key.read() ?? "", content.read() ?? ""] : undefined),
    };
  });
  // A mapping has room for a name only once, so the browser is told to refuse a repeat.
  element.addEventListener("input", () => {
    const seen = new Set();
    for (const cells of element.querySelectorAll(".form-cells")) {
      const input = cells.querySelector("input");
      const name = input?.value.trim();
      input?.setCustomValidity(name && seen.has(name) ? "Another entry has this name." : "");
      seen.add(name);
    }
  });
  return { element, read: () => read() && Object.fromEntries(read()) };
}
