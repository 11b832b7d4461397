// What the assistants have proposed in this tab, and the ways to take it up.

import { h } from "../../tracelock-report/web/dom.js";
import { entityLine, paged } from "../../tracelock-report/web/widgets.js";
import { get } from "./api.js";
import { button } from "./controls.js";
import { formOf } from "./entity.js";
import { createEntity, editEntity } from "./form.js";
import { actionButton, withCode } from "./messages.js";
import { addNote, takesNotes } from "./notes.js";
import { save, session, store } from "./session.js";

/** @import { Line } from "../../tracelock-report/web/parts.js" */
/** @import { Proposal } from "./types.js" */
/** @typedef {{title: string, worksheet?: string, answer?: string, proposals: Proposal[]}} Run */

const TONES = { high: "bad", medium: "warn", low: "none" };

/** The latest first. @type {Run[]} */
let kept = [];

/** Nothing reads a note on a Markdown or TRLC entity, so none is offered. @param {Proposal} proposal */
async function withUsableNote(proposal) {
  if (!proposal.entity || !proposal.note) return proposal;
  const [line, detail] = [(await store.lines()).get(proposal.entity), await store.detail(proposal.entity)];
  const form = line && detail && formOf(line, detail);
  return form && takesNotes(form) ? proposal : { ...proposal, note: undefined };
}

/** @param {Run} run */
export async function keepRun(run) {
  const proposals = await Promise.all(run.proposals.map(withUsableNote));
  kept = [{ ...run, proposals }, ...kept];
  session.refresh();
  scrollTo(0, 0);
}

/** @param {Map<string, Line>} lines */
export const runs = (lines) =>
  kept.map((run, at) => {
    const clear = button("Clear", () => {
      kept = kept.filter((it) => it !== run);
      session.refresh();
    });
    return h(
      "section",
      { class: "form-stack" },
      h("div", { class: "spread" }, h("h2", null, run.title), clear),
      run.answer && h("p", { class: "prose" }, run.answer),
      paged(run.proposals, (some) => some.map((it) => card(run, it, lines)), { name: `run ${at}`, size: 20, empty: "No open proposals." }),
    );
  });

/** @param {Run} run @param {Proposal} proposal @param {Map<string, Line>} lines */
function card(run, proposal, lines) {
  const { entity, title, detail, severity, note, edit, create, assign } = proposal;
  const { worksheet } = run;
  function settle() {
    run.proposals = run.proposals.filter((it) => it !== proposal);
    session.refresh();
  }
  /** @param {string} path */
  async function propose(path) {
    const { version } = await get("worksheet", { path });
    await save({ action: "propose", worksheet: path, version, ...assign }, "Recorded the proposal on the worksheet");
    settle();
  }
  return h(
    "div",
    { class: "card" },
    h("h3", null, h("span", { class: `badge ${TONES[severity]}` }, severity), " ", title),
    entity && h("p", null, entityLine(entity, lines)),
    h("p", { class: "prose" }, withCode(detail)),
    h(
      "div",
      { class: "actions" },
      entity && edit && actionButton("Open as an edit", () => editEntity(entity, edit, settle), "small"),
      create && actionButton("Open as a new entity", () => createEntity(create.kind, { proposed: create.fields, onSaved: settle }), "small"),
      assign && worksheet && actionButton("Record on the worksheet", () => propose(worksheet), "small"),
      entity && note && button("Make it a note", () => addNote(entity, note, settle), "small"),
      button("Dismiss", settle, "small quiet"),
    ),
  );
}
