/** @typedef {Node | string | number | null | undefined | false | Children} Child */
/** @typedef {Child[]} Children */

/**
 * Makes an element. Strings become text nodes, never markup. An attribute `onNAME` is a listener, and one that is
 * false, null or undefined is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)> | null} [attributes]
 * @param {Children} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, String(value));
    else if (value === true) element.setAttribute(name, "");
    else if (isPresent(value)) element.setAttribute(name, String(value));
  }
  append(element, children);
  return element;
}

/**
 * Replaces what an element holds.
 * @param {Element} element
 * @param {Children} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  append(element, children);
}

/** @param {unknown} value */
export const isPresent = (value) => value !== undefined && value !== null && value !== false;

/**
 * @param {Element} parent
 * @param {Child} child
 */
function append(parent, child) {
  if (Array.isArray(child)) for (const each of child) append(parent, each);
  else if (child instanceof Node) parent.append(child);
  else if (isPresent(child) && child !== "") parent.append(String(child));
}

/**
 * @param {Child[]} items
 * @param {string} [separator]
 * @returns {Child[]}
 */
export const joined = (items, separator = ", ") =>
  items.filter(Boolean).map((item, at) => (at ? [separator, item] : item));
