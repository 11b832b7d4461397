// Buttons and labelled inputs.

import { h } from "../../tracelock-report/web/dom.js";

let lastId = 0;

export const uniqueId = () => `control-${++lastId}`;

/** @param {string} label @param {() => unknown} action @param {string} [look] */
export const button = (label, action, look) => h("button", { type: "button", class: look, onclick: () => action() }, label);

/** @param {string} label What a screen reader says. @param {() => void} action */
export const removeButton = (label, action) =>
  h("button", { type: "button", class: "remove", "aria-label": label, title: label, onclick: action }, "×");

/** @param {string} [value] @param {Record<string, any>} [attributes] */
export function textInput(value = "", attributes = {}) {
  const input = h("input", { type: "text", autocomplete: "off", ...attributes });
  input.value = value;
  return input;
}

/** @param {string} [value] @param {Record<string, any>} [attributes] */
export function textArea(value = "", attributes = {}) {
  const area = h("textarea", { rows: 3, ...attributes });
  area.value = value;
  return area;
}

/**
 * A value that is not among the options becomes one, so that opening a form never changes it.
 * @param {(string | [value: string, label: string])[]} options
 * @param {string} [value]
 * @param {Record<string, any>} [attributes]
 */
export function select(options, value, attributes = {}) {
  const pairs = options.map((it) => (typeof it === "string" ? [it, it] : it));
  if (value && !pairs.some(([it]) => it === value)) pairs.push([value, value]);
  const element = h("select", attributes, ...pairs.map(([it, label]) => new Option(label, it)));
  if (value !== undefined) element.value = value;
  return element;
}

/** @param {string} label @param {boolean} [checked] */
export function checkbox(label, checked = false) {
  const input = h("input", { type: "checkbox" });
  input.checked = checked;
  return { input, element: h("label", { class: "tick" }, input, label) };
}

/**
 * @param {string} label
 * @param {HTMLElement} control An input, or an element around one.
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  const input = control.querySelector("input") ?? control;
  const help = hint ? h("p", { class: "hint", id: uniqueId() }, hint) : null;
  input.id = uniqueId();
  if (help) input.setAttribute("aria-describedby", help.id);
  return h("div", { class: "form-field" }, h("label", { for: input.id }, label), control, help);
}

/** Tells the form around `element` of a change that no typing made. @param {Element} element */
export const announceInput = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
