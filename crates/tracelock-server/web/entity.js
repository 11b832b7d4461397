// What can be done on an entity's page.

import { h } from "../../tracelock-report/web/dom.js";
import { href } from "../../tracelock-report/web/widgets.js";
import { get, hasCode } from "./api.js";
import { openChangeDialog } from "./change-dialog.js";
import { checkbox, field, textInput } from "./controls.js";
import { editEntity } from "./form.js";
import { reviewButton } from "./lock.js";
import { actionButton, message } from "./messages.js";
import { addNote, takesNotes } from "./notes.js";
import { session } from "./session.js";

/** @import { Detail, Line } from "../../tracelock-report/web/parts.js" */
/** @import { Entity } from "./types.js" */

/** @param {Line} line @param {Detail} detail */
export function entityActions(line, detail) {
  const { id } = line;
  const form = formOf(line, detail);
  return [
    h("a", { class: "button", href: href("graph", id) }, "Graph"),
    session.state.git && h("a", { class: "button", href: href("history", id) }, "History"),
    line.suspect && reviewButton(id),
    form
      ? [
          takesNotes(form) && actionButton("Add note", () => addNote(id)),
          actionButton("Rename", () => rename(id)),
          actionButton("Delete", () => remove(line), "danger"),
          actionButton("Edit", () => editEntity(id), "primary"),
        ]
      : h("span", { class: "chip" }, `Read-only: change it in ${detail.file.split("/").pop()}`),
  ];
}

/** @param {Line} line @param {Detail} detail */
export function formOf({ kind }, { file }) {
  const format = /\.md$/i.test(file) ? "markdown" : /\.ya?ml$/i.test(file) && "yaml";
  return session.forms.find((it) => it.kind === kind && it.format === format);
}

/** @param {string} id */
async function rename(id) {
  /** @type {Entity} */
  const { version } = await get("entity", { id });
  const input = textInput(id, { required: true });
  const to = () => input.value.trim();
  openChangeDialog({
    title: `Rename ${id}`,
    body: [field("New id", input, "References in the model and the lock follow. Tags in tests and source code do not.")],
    submit: "Rename",
    isChanged: () => to() !== id,
    isReady: () => to() !== "",
    change: () => (to() === id ? null : { action: "rename", id, version, to: to() }),
    done: () => `Renamed ${id} to ${to()}`,
    next: () => href("entity", to()),
  });
  input.select();
}

/** @param {Line} line */
async function remove({ id, title, kind }) {
  /** @type {Entity} */
  const { version, file } = await get("entity", { id });
  const unlink = checkbox("Remove the references to it too");
  unlink.element.hidden = true;
  openChangeDialog({
    title: `Delete ${id}?`,
    body: [h("p", null, h("strong", null, title), ` will be removed from ${file}.`), unlink.element],
    submit: "Delete",
    danger: true,
    change: () => ({ action: "delete", id, version, unlink: unlink.input.checked }),
    explain(error) {
      if (!hasCode(error, "referenced")) return undefined;
      unlink.element.hidden = false;
      return message("warn", `Others still refer to ${id}`, error.conflicts);
    },
    done: `Deleted ${id}`,
    next: () => (kind === "requirement" ? href("requirements") : href("entities", "", { kind })),
  });
}
