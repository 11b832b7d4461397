// Values as a model file may hold them.

/** @param {unknown} value @returns {any[]} */
export const listOf = (value) => (value === undefined || value === null || value === "" ? [] : [value].flat());

/** A list of names may be written as one string with commas. @param {unknown} value @returns {string[]} */
export const namesOf = (value) =>
  typeof value === "string" ? value.split(",").map((it) => it.trim()).filter(Boolean) : listOf(value).map(textOf);

/** @param {unknown} value @returns {value is Record<string, any>} */
export const isMapping = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {unknown} value @returns {string} */
export function textOf(value) {
  if (Array.isArray(value)) return value.map(textOf).join(value.some(isMapping) ? "\n" : ", ");
  if (isMapping(value)) return Object.entries(value).map(([key, it]) => `${key}: ${textOf(it)}`).join("; ");
  return String(value ?? "");
}

/** @param {unknown} value */
export const isTrue = (value) => String(value).toLowerCase() === "true";

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @template T @param {T[]} list */
export const unlessEmpty = (list) => (list.length ? list : undefined);

/**
 * Gives back the value as it was written for as long as the control shows what it showed at first.
 * @param {unknown} written
 * @param {import("./types.js").Control} control
 * @returns {import("./types.js").Control}
 */
export function keeping(written, { element, read }) {
  const first = JSON.stringify(read());
  return { element, read: () => (JSON.stringify(read()) === first ? written : read()) };
}
