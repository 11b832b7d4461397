// The input for claims, which suggests the targets and cases that the results have.

import { h } from "../../tracelock-report/web/dom.js";
import { checkbox, field, select, textInput } from "./controls.js";
import { chips, suggesting } from "./picker.js";
import { repeated } from "./rows.js";
import { store } from "./session.js";
import { isMapping, isTrue, listOf, unlessEmpty } from "./values.js";

/** @import { Control } from "./types.js" */

/** The path of a target's overall result, which no selector picks. */
const WHOLE_TARGET = "[target]";

/** @param {string} path */
const literal = (path) => path.replace(/[\\*]/g, "\\$&");

async function targets() {
  const { attribution } = await store.part("inputs");
  return Object.entries(attribution.targets).map(([value, { cases }]) => ({ value, label: `${cases} cases` }));
}

/** @param {string} target */
async function casesOf(target) {
  const cases = (await store.allCases()).filter((it) => it.target === target && it.path !== WHOLE_TARGET);
  return cases.map((it) => ({
    value: literal(it.path),
    label: `${it.status}, ${it.owners?.length ? `counts for ${it.owners.join(", ")}` : "unowned"}`,
  }));
}

/** @param {unknown} written @param {string[]} levels @returns {Control} */
function claimInput(written, levels) {
  /** @type {Record<string, any>} */
  const claim = isMapping(written) ? written : { target: written, whole: written !== undefined };
  const target = textInput(claim.target, { placeholder: "Search the results" });
  const level = select([["", "As the results say"], ...levels], claim.level ?? "");
  const whole = checkbox("Claim every case of this target", isTrue(claim.whole));
  const reason = textInput(claim.reason);
  const cases = chips(listOf(claim.cases), {
    choices: () => casesOf(target.value.trim()),
    placeholder: "Search its cases, or type a pattern with *",
  });
  const [casesField, reasonField] = [field("Cases", cases.element), field("Reason for claiming it whole", reason)];
  const showMode = () => (reasonField.hidden = !(casesField.hidden = whole.input.checked));
  whole.input.addEventListener("change", showMode);
  showMode();

  const head = h("div", { class: "form-cells" }, field("Target", suggesting(target, targets)), field("Level", level));
  const read = () => ({
    ...claim,
    target: target.value.trim(),
    cases: whole.input.checked ? undefined : unlessEmpty(cases.read()),
    whole: whole.input.checked || undefined,
    reason: whole.input.checked || !isTrue(claim.whole) ? reason.value.trim() || undefined : undefined,
    level: level.value || undefined,
  });
  return { element: h("div", { class: "form-stack" }, head, casesField, reasonField, whole.element), read };
}

/** @param {unknown} value @param {string[]} levels */
export const claimsInput = (value, levels) => repeated("claim", listOf(value), (claim) => claimInput(claim, levels));
