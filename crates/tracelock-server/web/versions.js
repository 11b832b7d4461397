// The model in git: pending changes, baselines, history and comparisons.

import { h } from "../../tracelock-report/web/dom.js";
import { entityLine, href, pageHead, paged, section, table } from "../../tracelock-report/web/widgets.js";
import { get, post } from "./api.js";
import { changedFields, entityChanges } from "./changes.js";
import { button, field, textArea, textInput } from "./controls.js";
import { openDialog } from "./dialog.js";
import { failure, message, toast } from "./messages.js";
import { suggesting } from "./picker.js";
import { session } from "./session.js";

/** @import { View } from "../../tracelock-report/web/types.js" */
/** @import { Commit, Versions } from "./types.js" */

const WORKTREE = "WORKTREE";

/** @param {string} commit */
const short = (commit) => h("code", null, commit.slice(0, 8));

/** @param {string} date */
const day = (date) => date.slice(0, "yyyy-mm-dd".length);

/** @param {string} old */
const compareLink = (old) => h("a", { href: href("compare", undefined, { old }) }, "Changes since");

/** @type {View} */
export async function versionsView({ store }) {
  const [versions, lines] = await Promise.all([/** @type {Promise<Versions>} */ (get("versions")), store.lines()]);
  const { branch, head, pending, changes, baselines } = versions;
  const actions = [head && button("New baseline", () => baseline(versions)), pending.length > 0 && button("Commit", () => commit(versions), "primary")];
  return [
    pageHead("Changes and baselines", [branch ? `On branch ${branch}` : "On no branch", head ? [", at ", short(head), "."] : ", with no commit yet."], actions),
    section("Pending changes", pending.length > 0 && pendingFiles(pending), entityChanges(changes, lines, pending.length ? "No entity has changed." : "Everything is committed.")),
    section(
      "Baselines",
      table(
        baselines,
        [
          { label: "Name", class: "tight", cell: (it) => h("b", null, it.name) },
          { label: "Description", class: "wide", cell: (it) => it.message },
          { label: "Date", class: "tight", cell: (it) => day(it.date) },
          { label: "Commit", class: "tight", cell: (it) => short(it.commit) },
          { label: "Compare", class: "tight", cell: (it) => compareLink(it.name) },
        ],
        { name: "baselines", empty: "None yet. A baseline gives a name to a committed state, such as a release." },
      ),
    ),
  ];
}

/** @param {Versions["pending"]} pending */
const pendingFiles = (pending) =>
  paged(pending, (some) => h("ul", { class: "pending" }, some.map((it) => h("li", null, h("span", { class: "chip" }, it.status), " ", h("code", null, it.path)))));

/** @param {string} action @param {object} body @param {string} done */
async function record(action, body, done) {
  await post(action, body);
  toast(message("good", done));
  session.refresh();
}

/** @param {Versions} versions */
function commit({ pending }) {
  const text = textArea("", { required: true });
  openDialog({
    title: "Commit the pending changes",
    body: [pendingFiles(pending), field("Message", text, "Say what changed, and why.")],
    submit: "Commit",
    isChanged: () => text.value !== "",
    onSubmit: () => record("commit", { message: text.value }, "Committed"),
  });
}

/** @param {Versions} versions */
function baseline({ pending }) {
  const [name, text] = [textInput("", { required: true }), textArea("", { required: true })];
  openDialog({
    title: "New baseline",
    body: [
      pending.length > 0 && message("warn", "Commit first: a baseline holds only what is committed."),
      field("Name", name, "It becomes a git tag, such as v1.0."),
      field("Description", text),
    ],
    submit: "Create baseline",
    isChanged: () => name.value + text.value !== "",
    onSubmit: () => record("baseline", { name: name.value.trim(), message: text.value }, `Created the baseline ${name.value.trim()}`),
  });
}

/** @type {View} */
export async function historyView({ store, argument: id }) {
  /** @type {Commit[]} */
  const commits = await get("history", id ? { id } : undefined);
  const rows = table(
    commits,
    [
      { label: "Date", class: "tight", cell: (it) => day(it.date) },
      { label: "Change", class: "wide", cell: (it) => [it.subject, h("small", null, it.author), it.changes?.map(changedFields)] },
      { label: "Commit", class: "tight", cell: (it) => short(it.commit) },
      { label: "Compare", class: "tight", cell: (it) => compareLink(it.commit) },
    ],
    { name: "history", empty: "Nothing has been committed yet." },
  );
  return [id ? pageHead(`History of ${id}`, entityLine(id, await store.lines())) : pageHead("History", "The commits that changed the model."), rows];
}

/** @type {View} */
export async function compareView({ store, query }) {
  const refs = { old: query.get("old") || "HEAD", new: query.get("new") || WORKTREE };
  const lines = await store.lines();
  const result = await get("diff", refs).then((changes) => entityChanges(changes, lines, "The entities are the same in both."), failure);
  /** @type {Promise<import("./picker.js").Choice[]> | undefined} */
  let known;
  const choices = () => (known ??= knownRefs());
  const [old, current] = [textInput(refs.old), textInput(query.get("new") ?? "", { placeholder: "The files as they are now" })];
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    location.hash = href("compare", undefined, { old: old.value.trim(), new: current.value.trim() });
  }
  return [
    pageHead("Compare", "How the entities differ between two baselines, branches or commits."),
    h("form", { class: "card form-cells compare", onsubmit }, field("From", suggesting(old, choices)), field("To", suggesting(current, choices)), h("button", { class: "primary" }, "Compare")),
    section("Differences", result),
  ];
}

async function knownRefs() {
  /** @type {[Versions, Commit[]]} */
  const [{ baselines }, commits] = await Promise.all([get("versions"), get("history")]);
  return [
    { value: "HEAD", label: "The last commit" },
    ...baselines.map((it) => ({ value: it.name, label: it.message })),
    ...commits.map((it) => ({ value: it.commit.slice(0, 12), label: it.subject })),
  ];
}
