// What the editor tells of a change: refusals, notices, diffs and confirmations.

import { h } from "../../tracelock-report/web/dom.js";
import { ApiError } from "./api.js";
import { button } from "./controls.js";

/** @import { Conflict } from "./types.js" */

const MOST_CONFLICTS = 20;
const MOST_DIFF_LINES = 5000;
const TOAST_MS = 5000;

/** Sets what stands between backticks as code. @param {string} text */
export const withCode = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", {}, part) : part));

/** A first word that may be a path or an id stays as it is. @param {string} text */
const capitalised = (text) => text.replace(/^[a-z](?=[a-z]*( |$))/, (letter) => letter.toUpperCase());

/** @param {Conflict} conflict */
const conflictItem = ({ message, fix, place }) =>
  h(
    "li",
    {},
    ...withCode(message),
    place ? h("span", { class: "hint" }, ` (${place})`) : null,
    fix ? h("div", { class: "remedy" }, "To mend it: ", ...withCode(fix)) : null,
  );

/** @param {Conflict[]} conflicts */
export function conflictList(conflicts) {
  const hidden = conflicts.length - MOST_CONFLICTS;
  return h("ul", {}, conflicts.slice(0, MOST_CONFLICTS).map(conflictItem), hidden > 0 && h("li", {}, `and ${hidden} more`));
}

/**
 * @param {"bad" | "warn" | "good" | "none"} tone
 * @param {string} heading
 * @param {Conflict[]} [conflicts]
 * @param {...import("../../tracelock-report/web/dom.js").Child} more
 */
export function message(tone, heading, conflicts = [], ...more) {
  return h(
    "div",
    { class: `notice callout ${tone}`, role: tone === "bad" ? "alert" : "status" },
    h("strong", {}, ...withCode(capitalised(heading))),
    conflicts.length > 0 && conflictList(conflicts),
    ...more,
  );
}

/** @param {unknown} error @param {string} [lead] */
export function failure(error, lead = "") {
  const text = capitalised(error instanceof Error ? error.message : String(error));
  return message("bad", lead + text, error instanceof ApiError ? error.conflicts : []);
}

/** @param {string} diff In unified format. */
export function diffView(diff) {
  const lines = diff.trimEnd().split(/\r?\n/);
  /** @param {string} line */
  const look = (line) => (/^(---|\+\+\+|@@) /.test(line) ? "place" : { "+": "added", "-": "removed" }[line[0]]);
  const hidden = lines.length - MOST_DIFF_LINES;
  return h(
    "pre",
    { class: "patch", tabindex: 0, "aria-label": "Changes to files" },
    ...lines.slice(0, MOST_DIFF_LINES).map((line) => h("span", { class: look(line) }, `${line}\n`)),
    hidden > 0 ? h("span", { class: "place" }, `${hidden} more lines are not shown`) : null,
  );
}

const toasts = h("div", { class: "toasts", "aria-live": "polite" });

/** Shows a message for a while; one that needs reading stays until it is clicked. @param {HTMLElement} content */
export function toast(content) {
  document.body.append(toasts);
  const close = h("button", { type: "button", class: "remove", "aria-label": "Dismiss" }, "×");
  close.addEventListener("click", () => content.remove());
  content.prepend(close);
  toasts.replaceChildren(content);
  if (content.matches(".good")) setTimeout(() => content.remove(), TOAST_MS);
}

/** Reports the failure of an action that has no dialog to show it in. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(failure(error));
  }
}

/** @param {string} label @param {() => unknown} action @param {string} [look] */
export function actionButton(label, action, look) {
  let busy = false;
  // A second click, while the first still waits for the server, would open a second dialog.
  async function act() {
    if (busy) return;
    busy = true;
    await attempt(action);
    busy = false;
  }
  return button(label, act, look);
}
