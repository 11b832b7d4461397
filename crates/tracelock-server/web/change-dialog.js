// A dialog for one change to the project: it checks while the user types, and saves.

import { h } from "../../tracelock-report/web/dom.js";
import { post } from "./api.js";
import { button } from "./controls.js";
import { openDialog } from "./dialog.js";
import { diffView, failure, message } from "./messages.js";
import { save } from "./session.js";

/** @import { Change, Outcome } from "./types.js" */

const TYPING_PAUSE_MS = 600;

/**
 * @typedef {object} Changing
 * @property {() => Change | null} change Null if there is nothing to save.
 * @property {() => boolean} [isReady] False while a check could only find that the form is unfinished.
 * @property {string | (() => string)} done What to say after the save.
 * @property {() => string | undefined} [next] The address to go to after the save.
 * @property {() => void} [onSaved]
 * @property {(error: unknown) => HTMLElement | undefined} [explain] For a refusal that has a way out.
 * @property {(error: unknown) => Promise<Change | null>} [retry] What to send instead of a refused change.
 */

/** @param {Omit<import("./dialog.js").Options, "onSubmit"> & Changing} options */
export function openChangeDialog(options) {
  const { change, done, next, explain, retry, onSaved } = options;
  const { dialog, form, feedback, footer } = openDialog({ ...options, onSubmit: submit });
  const verdict = h("div", {});
  const diff = h("div", { hidden: true });
  const status = h("span", { class: "hint check-status", role: "status" });
  const toggle = button("Show diff", () => {
    diff.hidden = !diff.hidden;
    toggle.textContent = diff.hidden ? "Show diff" : "Hide diff";
    if (!diff.hidden) void check();
  });
  let timer = 0;
  // An answer counts only if nothing has been typed or sent since its question.
  let round = 0;

  /** @param {string} text @param {HTMLElement | null} [callout] @param {string} [patch] */
  function show(text, callout = null, patch = "") {
    status.textContent = text;
    verdict.replaceChildren(callout ?? "");
    diff.replaceChildren(patch ? diffView(patch) : h("p", { class: "hint" }, "Nothing would be written."));
  }

  function forgetChecks() {
    clearTimeout(timer);
    return ++round;
  }

  async function check() {
    const mine = forgetChecks();
    const request = dialog.open && (options.isReady?.() ?? true) ? change() : null;
    if (!request) return show("");
    status.textContent = "Checking…";
    try {
      /** @type {Outcome} */
      const { notices, diff } = await post("change", { ...request, dry_run: true });
      const callout = notices.length ? message("warn", "This can be saved, but take note", notices) : null;
      if (mine === round) show("✓ Checks pass", callout, diff);
    } catch (error) {
      if (mine === round) show("", explain?.(error) ?? failure(error));
    }
  }

  /** @param {Change} request */
  const send = (request) => save(request, typeof done === "string" ? done : done(), next?.());

  async function submit() {
    forgetChecks();
    const request = change();
    if (!request) return true;
    try {
      await send(request).catch(async (error) => {
        const other = await retry?.(error);
        if (!other) throw error;
        await send(other);
      });
    } catch (error) {
      show("Not saved", explain?.(error) ?? failure(error));
      return false;
    }
    onSaved?.();
    return true;
  }

  form.addEventListener("input", () => {
    forgetChecks();
    status.textContent = "";
    timer = window.setTimeout(check, TYPING_PAUSE_MS);
  });
  feedback.append(verdict, diff);
  footer.prepend(toggle, status);
  void check();
  return { dialog, check };
}
