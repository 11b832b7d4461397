// Running an assistant. Nothing leaves this machine before the user has seen it.

import { h } from "../../tracelock-report/web/dom.js";
import { facts, pageHead, section } from "../../tracelock-report/web/widgets.js";
import { get, post } from "./api.js";
import { field, select, textArea } from "./controls.js";
import { openDialog } from "./dialog.js";
import { entityChoices } from "./inputs.js";
import { actionButton, message, withCode } from "./messages.js";
import { chips } from "./picker.js";
import { keepRun, runs } from "./proposals.js";
import { session } from "./session.js";

/** @import { Assistants, Workflow } from "./types.js" */

/** @type {import("../../tracelock-report/web/types.js").View} */
export async function assistantsView({ store }) {
  const [assistants, lines] = await Promise.all([/** @type {Promise<Assistants>} */ (get("assistants")), store.lines()]);
  const { provider, setup, workflows } = assistants;
  /** @param {Workflow} workflow */
  function card(workflow) {
    const lacking = workflow.needs_llm && !provider ? "a language model" : workflow.takes.includes("worksheet") && !session.state.worksheets.length && "a worksheet";
    const action = lacking ? h("span", { class: "chip" }, `Needs ${lacking}`) : actionButton(workflow.needs_llm ? "Prepare…" : "Run", () => begin(workflow));
    return h("div", { class: "card" }, h("h3", null, workflow.title), h("p", { class: "muted" }, workflow.description), h("div", null, action));
  }
  return [
    pageHead("Assistants", "They only propose. Nothing changes until you take a proposal up."),
    provider
      ? message("none", `Language model: ${provider.model}`, [], ` at ${provider.endpoint}. You see each request before it is sent.`)
      : workflows.some((it) => it.needs_llm) && message("none", "No language model is configured.", [], h("p", { class: "prose" }, withCode(setup))),
    runs(lines),
    section("Workflows", h("div", { class: "workflows" }, workflows.map(card))),
  ];
}

/** @param {Workflow} workflow */
async function begin(workflow) {
  const { name, title, description, takes, kinds, needs_llm } = workflow;
  const entity = chips([], { choices: entityChoices(kinds), single: true, strict: true, placeholder: "Search by id or title" });
  const [question, worksheet] = [textArea("", { required: true }), select(session.state.worksheets)];
  const request = () => ({
    workflow: name,
    entity: entity.read()[0],
    question: question.value || undefined,
    worksheet: takes.includes("worksheet") ? worksheet.value : undefined,
  });
  if (!takes.length) return needs_llm ? preview(title, request()) : run(title, request());
  const inputs = {
    entity: field(takes.includes("question") ? "About (optional)" : "About", entity.element),
    question: field("Question", question),
    worksheet: field("Worksheet", worksheet),
  };
  const { dialog } = openDialog({
    title,
    body: [h("p", null, description), takes.map((it) => inputs[it])],
    submit: needs_llm ? "Show what will be sent" : "Run",
    isChanged: () => question.value !== "",
    // This form stays open beneath the preview, so that going back loses nothing.
    onSubmit: () => (needs_llm ? preview(title, request(), () => dialog.close()).then(() => false) : run(title, request())),
  });
}

/** @param {string} title @param {{worksheet?: string}} request @param {() => void} [onSent] */
async function preview(title, request, onSent) {
  const { endpoint, model, system, prompt, digest } = await post("assistants/prepare", request);
  /** @param {string} heading @param {string} text */
  const part = (heading, text) => h("div", null, h("h3", null, heading), h("pre", null, text));
  const { feedback } = openDialog({
    title: "This is exactly what will be sent",
    body: [facts([["To", endpoint], ["Model", model]]), part("From your project", prompt), part("Instructions", system)],
    submit: "Send",
    wide: true,
    async onSubmit() {
      feedback.replaceChildren(message("none", `Sent. Waiting for ${model}…`));
      await run(title, { ...request, digest });
      onSent?.();
    },
  });
}

/** @param {string} title @param {{worksheet?: string, digest?: string}} request */
async function run(title, request) {
  await keepRun({ title, worksheet: request.worksheet, ...(await post("assistants/run", request)) });
}
