// The form that creates or edits an entity.

import { h } from "../../tracelock-report/web/dom.js";
import { href } from "../../tracelock-report/web/widgets.js";
import { get, hasCode } from "./api.js";
import { openChangeDialog } from "./change-dialog.js";
import { button, field, textInput } from "./controls.js";
import { fieldInput, shownFields } from "./inputs.js";
import { actionButton, failure, message } from "./messages.js";
import { suggesting } from "./picker.js";
import { withProposal } from "./proposed.js";
import { same, textOf } from "./values.js";

/** @import { Control, Entity, Fields, Form } from "./types.js" */

/** @param {Form} form @param {string} [id] */
function fieldSet(form, id) {
  const element = h("div", { class: "form-grid" });
  const forms = shownFields(form.fields);
  /** @type {Fields} */
  let written = {};
  /** @type {Control[]} */
  let controls = [];
  return {
    element,
    /** @param {Fields} fields */
    fill(fields) {
      written = fields;
      controls = forms.map((it) => fieldInput(it, fields[it.key], id));
      element.replaceChildren(...controls.map((it) => it.element));
    },
    /** @returns {Fields} */
    read: () => ({ ...written, ...Object.fromEntries(forms.map((it, at) => [it.key, controls[at].read()])) }),
    isComplete: () => forms.every((it, at) => !it.required || controls[at].read() !== undefined),
  };
}

/** @param {Fields} from @param {Fields} to */
const changedKeys = (from, to) => Object.keys({ ...from, ...to }).filter((key) => !same(from[key], to[key]));

/** @param {Form} form @param {Fields} base @param {Fields} theirs @param {Fields} mine */
function comparison(form, base, theirs, mine) {
  const edited = changedKeys(base, mine);
  const rows = changedKeys(base, theirs).map((key) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, form.fields.find((it) => it.key === key)?.label ?? key),
      h("td", {}, textOf(theirs[key]) || "(empty)"),
      h("td", {}, edited.includes(key) ? textOf(mine[key]) || "(empty)" : h("i", {}, "You did not change it")),
    ),
  );
  const head = h("tr", {}, ...["Field", "Their version", "Yours"].map((it) => h("th", { scope: "col" }, it)));
  return rows.length ? h("table", { class: "comparison" }, h("thead", {}, head), h("tbody", {}, ...rows)) : null;
}

/**
 * @param {string} id
 * @param {Fields} [proposed] Values to start from, in place of the saved ones.
 * @param {() => void} [onSaved]
 */
export async function editEntity(id, proposed = {}, onSaved) {
  /** @type {[Entity, Form[]]} */
  const [opened, forms] = await Promise.all([get("entity", { id }), get("forms")]);
  const form = forms.find((it) => it.kind === opened.kind && it.format === opened.format);
  if (!form) throw new Error(`${id} cannot be edited here. Change it in ${opened.file}.`);
  let base = opened;
  const fields = fieldSet(form, id);
  const isChanged = () => changedKeys(base.fields, fields.read()).length > 0;
  const start = withProposal(form, base.fields, proposed);
  fields.fill(start.fields);

  /** @param {Entity} theirs @param {Fields} kept */
  function continueFrom(theirs, kept) {
    base = theirs;
    fields.fill({ ...theirs.fields, ...kept });
    fields.element.querySelector("input")?.focus();
    void check();
  }

  /** @param {Form} form */
  function conflict(form) {
    const callout = message("bad", `${id} has been changed elsewhere since you opened this form`);
    function myChanges() {
      const mine = fields.read();
      return Object.fromEntries(changedKeys(base.fields, mine).map((key) => [key, mine[key]]));
    }
    /** @param {Entity} theirs */
    const offer = (theirs) =>
      callout.append(
        h("p", {}, "Nothing has been saved, and your text is still in the form."),
        comparison(form, base.fields, theirs.fields, fields.read()) ?? "",
        h(
          "div",
          { class: "actions" },
          button("Keep my changes on top of theirs", () => continueFrom(theirs, myChanges())),
          button("Take their version", () => continueFrom(theirs, {})),
        ),
      );
    get("entity", { id }).then(offer, (error) => callout.replaceWith(failure(error)));
    return callout;
  }

  const { check } = openChangeDialog({
    title: `Edit ${id}`,
    body: [start.remark, fields.element],
    submit: "Save",
    wide: true,
    isChanged,
    change: () => (isChanged() ? { action: "update", id, version: base.version, fields: fields.read() } : null),
    explain: (error) => (hasCode(error, "stale-form") ? conflict(form) : undefined),
    done: `Saved ${id}`,
    onSaved,
  });
}

/**
 * @param {string} kind
 * @param {{format?: string, proposed?: Fields, onSaved?: () => void}} [options]
 */
export async function createEntity(kind, { format, proposed = {}, onSaved } = {}) {
  /** @type {Form[]} */
  const forms = await get("forms");
  const form = forms.find((it) => it.creatable && it.kind === kind && it.format === (format ?? it.format));
  if (!form) throw new Error("This model has no file that the editor can add that to.");
  const id = textInput(form.next_id ?? "", { required: true });
  const file = textInput(form.file, { required: true });
  const place = h(
    "div",
    { class: "form-cells" },
    field("Id", id),
    field(form.format === "markdown" ? "Folder" : "File", suggesting(file, () => form.files.map((value) => ({ value })))),
  );
  const fields = fieldSet(form);
  // The file gets the keys in this order.
  const keys = Object.fromEntries(["type", "id", ...form.fields.map((it) => it.key)].map((key) => [key, undefined]));
  const read = () => ({ ...keys, ...fields.read(), id: id.value.trim() });
  const start = withProposal(form, form.template, proposed);
  fields.fill(start.fields);
  const first = read();
  const request = () => ({ action: "create", kind, format: form.format, file: file.value.trim(), fields: read() });
  openChangeDialog({
    title: `New ${form.noun}`,
    body: [start.remark, place, fields.element],
    submit: "Create",
    wide: true,
    isChanged: () => !same(first, read()),
    change: request,
    isReady: fields.isComplete,
    done: () => `Created ${read().id}`,
    next: () => (onSaved ? undefined : href("entity", read().id)),
    onSaved,
  });
  fields.element.querySelector("input")?.focus();
}

/** @param {Form} form */
export const createButton = ({ kind, format, noun }) =>
  actionButton(`New ${noun}`, () => createEntity(kind, { format }), "primary");
