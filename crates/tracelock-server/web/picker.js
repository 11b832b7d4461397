// A search box with suggestions, and the chosen values as chips.

import { h } from "../../tracelock-report/web/dom.js";
import { announceInput, removeButton, textInput, uniqueId } from "./controls.js";

const MOST_SUGGESTIONS = 30;
const LIST_HEIGHT = 240;

/**
 * @typedef {{value: string, label?: string}} Choice
 * @typedef {() => Choice[] | Promise<Choice[]>} Choices
 */

/** The exact value comes first, since `REQ-1` is also part of a thousand others. @param {Choice[]} choices @param {string} query */
function matching(choices, query) {
  const wanted = query.trim().toLowerCase();
  const words = wanted.split(/\s+/);
  const found = choices.filter(({ value, label = "" }) => {
    const text = `${value} ${label}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const exact = found.findIndex(({ value }) => value.toLowerCase() === wanted);
  if (exact > 0) found.unshift(...found.splice(exact, 1));
  return found;
}

/**
 * @param {HTMLInputElement} input
 * @param {Choices} choices
 * @param {(value: string) => void} [onPick]
 * @param {boolean} [strict] Enter takes the best match, not the text as typed.
 */
export function suggesting(input, choices, onPick = (value) => (input.value = value), strict = false) {
  const list = h("ul", { role: "listbox", id: uniqueId(), class: "suggestions", hidden: true, tabindex: -1 });
  /** @type {Choice[]} */
  let shown = [];
  let active = -1;
  let searched = Promise.resolve();

  /** @param {number} at */
  function activate(at) {
    active = at;
    [...list.children].forEach((item, index) => (item.ariaSelected = String(index === at)));
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
    list.children[at]?.scrollIntoView({ block: "nearest" });
  }

  /** The list floats, so that no dialog clips it and nothing moves under the pointer when it closes. */
  function placeList() {
    const { left, top, bottom, width } = (input.closest(".chooser") ?? input).getBoundingClientRect();
    const side = innerHeight - bottom > LIST_HEIGHT ? { top: `${bottom + 4}px`, bottom: "" } : { top: "", bottom: `${innerHeight - top + 4}px` };
    Object.assign(list.style, { left: `${left}px`, width: `${width}px`, maxHeight: `${LIST_HEIGHT}px` }, side);
  }

  /** @param {boolean} open */
  function setOpen(open) {
    list.hidden = !open;
    input.ariaExpanded = String(open);
    if (open) placeList();
    if (open) addEventListener("scroll", placeList, true);
    else removeEventListener("scroll", placeList, true);
    activate(open && strict && input.value && shown.length ? 0 : -1);
  }

  /** @param {string} value */
  function pick(value) {
    setOpen(false);
    onPick(value);
    announceInput(list);
  }

  async function search() {
    const found = matching(await choices(), input.value);
    shown = found.slice(0, MOST_SUGGESTIONS);
    const items = shown.map(({ value, label }) =>
      h("li", { role: "option", id: uniqueId(), onclick: () => pick(value) }, h("b", {}, value), " ", label ?? ""),
    );
    const more = found.length - shown.length;
    const remark = more ? `${more} more; type to narrow the list` : strict && !found.length ? "Nothing matches" : "";
    list.replaceChildren(...items, ...(remark ? [h("li", { role: "presentation", class: "hint" }, remark)] : []));
    setOpen(document.activeElement === input && list.children.length > 0);
  }

  input.role = "combobox";
  input.ariaAutoComplete = "list";
  input.ariaExpanded = "false";
  input.setAttribute("aria-controls", list.id);
  for (const type of ["input", "click"]) input.addEventListener(type, () => (searched = search()));
  input.addEventListener("blur", () => setOpen(false));
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const picks = event.key === "Enter" && !event.ctrlKey && !event.metaKey && !event.isComposing;
    if (picks && !input.value.trim() && active < 0 && list.hidden) return;
    if (!step && !picks && (event.key !== "Escape" || list.hidden)) return;
    event.preventDefault();
    await (step && list.hidden ? search() : searched);
    if (step) return activate((Math.max(active, step < 0 ? 0 : -1) + step + shown.length) % shown.length);
    const value = shown[active]?.value ?? input.value.trim();
    if (picks && value) pick(value);
    else setOpen(false);
  });
  return h("div", { class: "picker" }, input, list);
}

/**
 * @param {string[]} initial
 * @param {{choices?: Choices, single?: boolean, strict?: boolean, placeholder?: string}} options
 */
export function chips(initial, { choices = () => [], single, strict, placeholder }) {
  let values = [...initial];
  const input = textInput("", { placeholder });
  const list = h("ul", { class: "picked" });
  /** @param {string} value */
  const including = (value) => [...new Set(single ? [value] : [...values, value])];

  /** @param {string} value */
  function remove(value) {
    values = values.filter((it) => it !== value);
    void render();
    input.focus();
    announceInput(list);
  }

  async function render() {
    const labels = values.map(() => h("span", { class: "hint" }));
    const chip = (/** @type {string} */ value, /** @type {number} */ at) =>
      h("li", {}, h("b", {}, value), labels[at], removeButton(`Remove ${value}`, () => remove(value)));
    list.replaceChildren(...values.map(chip));
    const known = strict && values.length ? await choices() : [];
    labels.forEach((label, at) => (label.textContent = known.find((it) => it.value === values[at])?.label ?? ""));
  }

  const others = async () => (await choices()).filter((it) => !values.includes(it.value));
  /** @param {string} value */
  function add(value) {
    values = including(value);
    input.value = "";
    void render();
  }
  void render();
  return {
    element: h("div", { class: "chooser" }, list, suggesting(input, others, add, strict)),
    input,
    /** Text that is typed but not yet confirmed counts too, so that saving never drops it. */
    read: () => (input.value.trim() ? including(input.value.trim()) : values),
  };
}
