/** The kinds of entity, from the top of the trace down. */
export const KINDS = new Map([
  ["goal", "Goal"],
  ["user_need", "User need"],
  ["risk", "Risk"],
  ["mitigation", "Mitigation"],
  ["requirement", "Requirement"],
  ["argument", "Argument"],
  ["assumption", "Assumption"],
  ["test_method", "Test method"],
  ["test_case", "Test case"],
  ["test_plan", "Test plan"],
  ["component", "Component"],
  ["feature", "Feature"],
  ["configuration", "Configuration"],
  ["environment", "Environment"],
  ["waiver", "Waiver"],
  ["element", "Element"],
]);

const NUMBERS = new Intl.NumberFormat("en");

/** @param {number} value */
export const number = (value) => NUMBERS.format(value);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A key or a code, as words: `not-run` is "Not run".
 * @param {string} name
 */
export const sentence = (name) => name.charAt(0).toUpperCase() + name.slice(1).replace(/[-_.]/g, " ");

/** @param {string} kind */
export const kindName = (kind) => KINDS.get(kind) ?? sentence(kind);

/**
 * Any JSON value, as text.
 * @param {unknown} value
 * @returns {string}
 */
export function plain(value) {
  if (Array.isArray(value)) return value.map(plain).join(", ");
  if (value && typeof value === "object")
    return Object.entries(value)
      .map(([key, it]) => `${key}: ${plain(it)}`)
      .join("; ");
  return String(value ?? "");
}
