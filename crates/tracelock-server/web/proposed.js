// Puts an assistant's proposal, which uses the names of the YAML format, into a form.

import { shownFields } from "./inputs.js";
import { message } from "./messages.js";
import { textOf } from "./values.js";

/** @import { Fields, Form } from "./types.js" */

const MARKDOWN_KEYS = new Map([["title", "name"], ["description", "BODY"], ["refines", "derivedFrom"]]);

/** An element's text is its body up to the first heading or block. @param {string} body @param {string} text */
const withText = (body, text) => body.replace(/^(\s*)[^]*?(\s*(?:^#|^```|(?![^])))/m, (_, before, after) => before + text + (/^[#`]/.test(after) ? `\n\n${after}` : after));

/**
 * What the form has no input for is left out, since it would be saved unseen. `remark` says so.
 * @param {Form} form
 * @param {Fields} written
 * @param {Fields} proposed
 */
export function withProposal(form, written, proposed) {
  const fields = { ...written };
  const leftOut = [];
  for (const [name, value] of Object.entries(proposed)) {
    const key = (form.format === "markdown" && MARKDOWN_KEYS.get(name)) || name;
    if (!shownFields(form.fields).some((it) => it.key === key)) leftOut.push({ code: name, message: `${name}: ${textOf(value)}` });
    else fields[key] = key === "BODY" ? withText(textOf(written[key]), textOf(value)) : value;
  }
  return { fields, remark: leftOut.length > 0 && message("warn", "This form has no place for part of the proposal", leftOut) };
}
