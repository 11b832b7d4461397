// The lock: updating it, and reviewing what was reworded since.

import { h } from "../../tracelock-report/web/dom.js";
import { badge, entityLink, pageHead, section, table } from "../../tracelock-report/web/widgets.js";
import { get, post } from "./api.js";
import { openChangeDialog } from "./change-dialog.js";
import { fieldChanges } from "./changes.js";
import { checkbox } from "./controls.js";
import { actionButton, diffView, failure, message, withCode } from "./messages.js";
import { save, session } from "./session.js";
import { textOf } from "./values.js";

/** @import { View } from "../../tracelock-report/web/types.js" */
/** @import { Entity, Outcome } from "./types.js" */

/** @type {View} */
export async function lockView({ store, query, setQuery }) {
  const lead = "Which tests each entity had, and what it said, when someone last looked.";
  if (!session.state.lock) {
    const advice = "Set `sets_lock` under `[config]` in tracelock.toml, so that a deleted test or a rewording fails the gate.";
    return [pageHead("Lock", lead), message("none", "This project has no lock. ", [], withCode(advice))];
  }
  const removals = checkbox("Also remove cases that are no longer in the results", query.has("removals"));
  removals.input.addEventListener("change", () => {
    setQuery("removals", removals.input.checked ? "1" : "");
    session.refresh();
  });
  const [index, update] = await Promise.all([store.part("index"), preview(removals.input.checked).catch(failure)]);
  const suspects = table(
    index.filter((it) => it.suspect),
    [
      { label: "Id", class: "key", cell: (it) => entityLink(it.id) },
      { label: "Title", class: "wide", cell: (it) => it.title },
      { label: "Verdict", class: "tight", cell: (it) => badge(it.status) },
      { label: "Action", class: "tight", cell: (it) => reviewButton(it.id, "small") },
    ],
    { name: "suspects", empty: "Nothing has been reworded since it was locked." },
  );
  return [
    pageHead("Lock", [lead, " It is kept in ", h("code", null, session.state.lock), "."]),
    section("Reworded, and to be reviewed", suspects),
    section("Update from the results", h("div", { class: "card form-stack" }, removals.element, update)),
  ];
}

/** @param {boolean} allow_removals */
async function preview(allow_removals) {
  /** @type {Outcome} */
  const { diff, notices } = await post("change", { action: "lock", allow_removals, dry_run: true });
  const write = () => save({ action: "lock", allow_removals, diff }, "Updated the lock");
  return [
    notices.length > 0 && message("warn", "Take note", notices),
    diff
      ? [h("p", null, "Nothing has been written yet. An update would make these changes:"), diffView(diff), h("div", null, actionButton("Write the lock", write, "primary"))]
      : message("good", "An update would change nothing."),
  ];
}

/** @param {string} id @param {string} [look] */
export const reviewButton = (id, look) => actionButton("Review", () => review(id), look);

/** @param {string} id */
async function review(id) {
  // The version is read first: if the text changes before it is shown, the review is refused.
  /** @type {Entity} */
  const { version, fields } = await get("entity", { id });
  const reworded = await get("reworded", { id }).catch(() => null);
  const present = ["title", "name", "description", "BODY"].filter((key) => fields?.[key]).map((key) => h("p", { class: "prose" }, textOf(fields[key])));
  openChangeDialog({
    title: `Review ${id}`,
    body: [
      h("p", null, "Its text has changed since it was locked. Accept it only if its tests still prove what it says now."),
      fieldChanges(reworded?.fields ?? []) ?? [h("p", { class: "hint" }, "The history does not hold the text that was locked."), present],
    ],
    submit: "Accept the new text",
    wide: true,
    change: () => ({ action: "review", id, version }),
    done: `Reviewed ${id}`,
  });
}
