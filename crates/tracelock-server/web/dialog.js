// Modal forms. They live outside the view, so that rendering it again never disturbs them.

import { h } from "../../tracelock-report/web/dom.js";
import { button, uniqueId } from "./controls.js";
import { failure } from "./messages.js";

/**
 * @typedef {object} Options
 * @property {string} title
 * @property {import("../../tracelock-report/web/dom.js").Children} body
 * @property {string} [submit] The label of the main button, if there is one.
 * @property {() => unknown} [onSubmit] The dialog closes unless this throws or gives false.
 * @property {() => boolean} [isChanged] If so, leaving asks first.
 * @property {string} [cancel]
 * @property {boolean} [danger]
 * @property {boolean} [wide]
 */

/** @param {Options} options */
export function openDialog({ title, body, submit, onSubmit, isChanged, cancel = "Cancel", danger, wide }) {
  const heading = h("h2", { id: uniqueId() }, title);
  const feedback = h("div", { class: "sheet-feedback" });
  const main = h("button", { type: "submit", class: danger ? "danger" : "primary" }, submit);
  const leaveButton = button(cancel, leave);
  const footer = h("footer", {}, leaveButton, submit && main);
  const content = h("div", { class: "sheet-body" }, ...body);
  const form = h("form", {}, h("header", {}, heading), content, feedback, footer);
  const dialog = h("dialog", { class: wide ? "sheet wide" : "sheet", "aria-labelledby": heading.id }, form);
  let busy = false;

  /** @param {Event} event */
  const guardUnload = (event) => void (isChanged?.() && event.preventDefault());

  async function leave() {
    const question = "What you have entered has not been saved.";
    if (!isChanged?.() || (await confirm("Discard your changes?", [question], "Discard", "Keep editing"))) dialog.close();
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    form.ariaBusy = String((busy = true));
    // What is typed while the request is under way would be lost when the dialog closes.
    const focused = document.activeElement;
    content.inert = true;
    try {
      if ((await onSubmit?.()) !== false) dialog.close();
    } catch (error) {
      feedback.replaceChildren(failure(error));
    }
    content.inert = false;
    if (dialog.open && focused instanceof HTMLElement) focused.focus();
    form.ariaBusy = String((busy = false));
  });
  dialog.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    // A browser lets a second Escape close a dialog even if `cancel` is prevented.
    if (event.key !== "Escape" || event.defaultPrevented) return;
    event.preventDefault();
    void leave();
  });
  dialog.addEventListener("cancel", (event) => {
    event.preventDefault();
    void leave();
  });
  dialog.addEventListener("close", () => {
    removeEventListener("beforeunload", guardUnload);
    dialog.remove();
    // The button that opened the dialog is gone if the view was rendered again meanwhile.
    if (document.activeElement === document.body) document.querySelector("main")?.focus({ preventScroll: true });
  });
  addEventListener("beforeunload", guardUnload);
  document.body.append(dialog);
  dialog.showModal();
  /** @type {HTMLElement} */ (content.querySelector("input, textarea, select, button") ?? leaveButton).focus();
  return { dialog, form, feedback, footer };
}

/**
 * @param {string} title
 * @param {Options["body"]} body
 * @param {string} submit
 * @param {string} [cancel]
 * @returns {Promise<boolean>}
 */
export function confirm(title, body, submit, cancel) {
  return new Promise((resolve) => {
    const { dialog } = openDialog({ title, body, submit, cancel, onSubmit: () => resolve(true) });
    dialog.addEventListener("close", () => resolve(false));
  });
}
