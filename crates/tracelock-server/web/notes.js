// Notes on an entity. They are its field `notes`.

import { get } from "./api.js";
import { field, select, textArea } from "./controls.js";
import { openDialog } from "./dialog.js";
import { author, nameOf } from "./frame.js";
import { actionButton } from "./messages.js";
import { save } from "./session.js";
import { isMapping, listOf } from "./values.js";

/** @import { Entity, Form } from "./types.js" */

/** @type {[string, string][]} */
const KINDS = [["comment", "Comment"], ["question", "Question"], ["todo", "To do"], ["gap", "Gap"]];

/** @param {Form} form */
export const takesNotes = (form) => form.fields.some((it) => it.input === "notes");

/** Starts from the entity as it is now, since a note depends on no other field. @param {string} id @param {(notes: any[]) => any[]} edit @param {string} done */
async function changeNotes(id, edit, done) {
  /** @type {Entity} */
  const { version, fields } = await get("entity", { id });
  await save({ action: "update", id, version, fields: { ...fields, notes: edit(listOf(fields.notes)) } }, done);
}

/** @param {string} id @param {{kind: string, text: string}} [draft] @param {() => void} [onSaved] */
export function addNote(id, draft = { kind: "comment", text: "" }, onSaved) {
  const [kind, text] = [select(KINDS, draft.kind), textArea(draft.text, { required: true })];
  openDialog({
    title: `Add a note to ${id}`,
    body: [field("Note", text), field("Kind", kind, "Any note but a comment is a gap until it is resolved.")],
    submit: "Add note",
    isChanged: () => text.value !== draft.text,
    async onSubmit() {
      const created = new Date().toISOString().slice(0, "yyyy-mm-dd".length);
      const note = { text: text.value.trim(), kind: kind.value, author: nameOf(author()) || undefined, created };
      await changeNotes(id, (notes) => [...notes, note], `Added a note to ${id}`);
      onSaved?.();
    },
  });
}

/** @param {{id: string}} line @param {{text: string, open: boolean}} shown @param {number} position */
export function noteActions({ id }, shown, position) {
  /** @param {any[]} notes */
  function toggle(notes) {
    const note = isMapping(notes[position]) ? notes[position] : { text: notes[position] };
    if (String(note.text).trim() !== shown.text.trim()) throw new Error(`The notes of ${id} have changed. Look at them again.`);
    return notes.with(position, { ...note, status: shown.open ? "resolved" : undefined });
  }
  const [label, done] = shown.open ? ["Resolve", "Resolved the note"] : ["Reopen", "Reopened the note"];
  return actionButton(label, () => changeNotes(id, toggle, done), "small");
}
