// Giving a test case to another entity.

import { h } from "../../tracelock-report/web/dom.js";
import { caseKey } from "../../tracelock-report/web/store.js";
import { facts } from "../../tracelock-report/web/widgets.js";
import { hasCode, post } from "./api.js";
import { openChangeDialog } from "./change-dialog.js";
import { button, checkbox, field } from "./controls.js";
import { confirm } from "./dialog.js";
import { entityChoices } from "./inputs.js";
import { diffView, message } from "./messages.js";
import { chips } from "./picker.js";
import { session } from "./session.js";

/** @import { Case } from "../../tracelock-report/web/parts.js" */

export const claimingKinds = () =>
  session.forms.filter((form) => form.creatable && form.fields.some((it) => it.input === "claims")).map((it) => it.kind);

/** @param {Case} testCase */
export function caseActions(testCase) {
  if (testCase.quarantine === "multi-tag") return h("small", null, "Leave one tag in its test");
  return button(testCase.owners || testCase.disputed ? "Move" : "Assign", () => move(testCase), "small");
}

/** @param {Case} testCase */
function move(testCase) {
  const from = testCase.owners ?? testCase.disputed ?? [];
  const owner = chips([], { choices: entityChoices(claimingKinds()), single: true, strict: true, placeholder: "Search by id or title" });
  const nobody = checkbox("It verifies nothing");
  nobody.input.addEventListener("change", () => (owner.element.inert = nobody.input.checked));
  const to = () => (nobody.input.checked ? null : owner.read()[0]);
  const change = () => ({ action: "move", case: caseKey(testCase), from, to: to() });
  // The browser checks this before the form is sent, so a missing choice never reads as "nobody".
  const demandChoice = () => owner.input.setCustomValidity(to() === undefined ? "Choose the new owner." : "");

  /** @param {unknown} error */
  async function confirmExpansion(error) {
    if (!hasCode(error, "needs-expansion")) return null;
    const expanded = { ...change(), expand: true };
    const { diff } = await post("change", { ...expanded, dry_run: true });
    const warning = "The claim will name each of its remaining cases. Tests that are added later will no longer be picked up by it.";
    return (await confirm("Replace the pattern with a list?", [h("p", null, warning), diffView(diff)], "Expand and move")) ? expanded : null;
  }

  const { dialog } = openChangeDialog({
    title: from.length ? "Move a test case" : "Assign a test case",
    body: [
      facts([["Case", testCase.path], ["Target", testCase.target], [testCase.disputed ? "Claimed by" : "Counts for", from.join(", ") || "nobody"]]),
      field("New owner", owner.element),
      from.length > 0 && nobody.element,
    ],
    submit: from.length ? "Move" : "Assign",
    change,
    isReady: () => to() !== undefined && !owner.input.value,
    explain: (error) => (hasCode(error, "needs-expansion") ? message("warn", error.message, error.conflicts) : undefined),
    retry: confirmExpansion,
    done: () => `The case now counts for ${to() ?? "nobody"}`,
  });
  dialog.addEventListener("input", demandChoice);
  demandChoice();
}
