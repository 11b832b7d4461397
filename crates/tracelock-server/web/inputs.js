// The input for each sort of field that `/api/forms` names.

import { h } from "../../tracelock-report/web/dom.js";
import { claimsInput } from "./claims.js";
import { checkbox, field, select, textArea, textInput } from "./controls.js";
import { chips } from "./picker.js";
import { mappingInput, rowsInput } from "./rows.js";
import { store } from "./session.js";
import { isTrue, keeping, namesOf, textOf, unlessEmpty } from "./values.js";

/** @import { Control, FieldForm } from "./types.js" */

/** @param {string[]} [kinds] All, if there are none. @param {string} [except] */
export const entityChoices = (kinds, except) => async () =>
  (await store.part("index"))
    .filter((it) => (!kinds?.length || kinds.includes(it.kind)) && it.id !== except)
    .map((it) => ({ value: it.id, label: it.title }));

/** @param {FieldForm} form @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} input @returns {Control} */
function plain({ label, required }, input) {
  input.required = Boolean(required);
  return { element: field(label, input), read: () => (input.value.trim() ? input.value : undefined) };
}

/** @param {FieldForm} form @param {Control} control @returns {Control} */
const grouped = ({ label }, { element, read }) => ({
  element: h("fieldset", { class: "form-field" }, h("legend", {}, label), element),
  read,
});

/** @type {Record<string, (form: FieldForm, value: unknown, id?: string) => Control>} */
const INPUTS = {
  text: (form, value) => plain(form, (textOf(value).trim().includes("\n") ? textArea : textInput)(textOf(value))),
  long(form, value) {
    // The line breaks around a text belong to the file's layout, so they are hidden and kept.
    const [, before = "", text = "", after = ""] = /^([\r\n]*)([^]*?)([\r\n]*)$/.exec(textOf(value)) ?? [];
    const { element, read } = plain(form, textArea(text));
    return { element, read: () => read() && before + read() + after };
  },
  choice: (form, value) => plain(form, select([["", "—"], ...(form.options ?? [])], textOf(value))),
  flag(form, value) {
    const { input, element } = checkbox(form.label, isTrue(value));
    return { element, read: () => input.checked };
  },
  list(form, value) {
    const choices = () => (form.options ?? []).map((value) => ({ value }));
    const { element, read } = chips(namesOf(value), { choices, placeholder: "Type, then press Enter" });
    return { element: field(form.label, element), read: () => unlessEmpty(read()) };
  },
  links(form, value, id) {
    const further = (form.options ?? []).map((value) => ({ value }));
    const choices = async () => [...further, ...(await entityChoices(form.kinds, id)())];
    const single = !form.many && namesOf(value).length < 2;
    const placeholder = "Search by id or title";
    const { element, read } = chips(namesOf(value), { choices, single, strict: true, placeholder });
    const isList = !single || Array.isArray(value);
    return { element: field(form.label, element), read: () => (isList ? unlessEmpty(read()) : read()[0]) };
  },
  claims: (form, value) => grouped(form, claimsInput(value, form.options ?? [])),
  mapping: (form, value) => grouped(form, mappingInput(value)),
  rows: (form, value) => grouped(form, rowsInput(form.options ?? [], value)),
};

const SENTENCES = ["title", "name", "hazard", "harm"];

/** What an entity says comes first, then what it is tied to. */
const GROUPS = [["long"], ["choice"], ["links"], ["claims"], ["text", "list", "flag"], ["rows", "mapping"]];

/** @param {FieldForm} form */
const groupOf = ({ key, input }) => (SENTENCES.includes(key) ? 0 : GROUPS.findIndex((it) => it.includes(input)));

/** The fields that a form shows, in its order. Notes are kept on the entity's page. @param {FieldForm[]} forms */
export const shownFields = (forms) =>
  forms.filter((it) => it.input in INPUTS && it.key !== "id").sort((a, b) => groupOf(a) - groupOf(b));

/** @param {FieldForm} form @param {unknown} value @param {string} [id] The entity that has the field. */
export function fieldInput(form, value, id) {
  const control = keeping(value, INPUTS[form.input](form, value, id));
  if (!SENTENCES.includes(form.key)) control.element.dataset.input = form.input;
  control.element.classList.toggle("required", Boolean(form.required));
  return control;
}
