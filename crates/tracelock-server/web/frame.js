// What surrounds every view: the banner, and the buttons at the top.

import { fill, h } from "../../tracelock-report/web/dom.js";
import { href } from "../../tracelock-report/web/widgets.js";
import { counted } from "../../tracelock-report/web/words.js";
import { declareAuthor, declaredAuthor } from "./api.js";
import { button, field, textInput } from "./controls.js";
import { openDialog } from "./dialog.js";
import { createEntity } from "./form.js";
import { attempt, conflictList, message } from "./messages.js";
import { session, store } from "./session.js";

export const banner = h("div", { class: "editor-banner" });
const newButton = button("New…", chooseKind);
const authorButton = button("", askForAuthor, "quiet");

export const author = () => declaredAuthor() || session.state.author || "";

/** @param {string} author */
export const nameOf = (author) => author.replace(/\s*<[^<>]*>$/, "");

export const headerButtons = () => [newButton, authorButton];

export async function refreshFrame() {
  authorButton.textContent = author() ? `Editing as ${nameOf(author())}` : "Set your name";
  newButton.hidden = !session.forms.some((it) => it.creatable);
  const overview = session.lost ? undefined : await store.part("overview").catch(() => undefined);
  const next = h("div", null, trouble() ?? quarantines(overview?.summary.test_cases_quarantined));
  // A screen reader would read an alert again each time that it is put in.
  if (next.textContent !== banner.textContent) fill(banner, [...next.children]);
}

function trouble() {
  const { lost, state } = session;
  if (lost?.status === 401) {
    return message("bad", "This page has no valid token. ", [], "Open the address that tracelock serve printed.");
  }
  if (lost) {
    return message("bad", "The connection to the server is lost. ", [], "Open forms keep their text. Trying again…");
  }
  if (!state.problem) return null;
  const { error, conflicts = [] } = state.problem;
  const details = h("details", { open: conflicts.length === 1 }, h("summary", null, counted(conflicts.length, "problem")), conflictList(conflicts));
  return message("bad", `The project cannot be assessed: ${error}`, [], conflicts.length > 0 && details);
}

/** @param {number | undefined} count */
function quarantines(count) {
  if (!count) return null;
  const heading = count === 1 ? "1 test case is quarantined. " : `${count} test cases are quarantined. `;
  const link = h("a", { href: href("cases", undefined, { ownership: "quarantined" }) }, "Show the cases");
  return message("warn", heading, [], "A case with several owners counts for none of them. ", link);
}

function askForAuthor() {
  const name = textInput(nameOf(author()), { required: true, pattern: "[^<>]*" });
  const email = textInput(/<([^<>]*)>$/.exec(author())?.[1], { type: "email", required: true });
  openDialog({
    title: "Who is editing?",
    body: [field("Name", name), field("Email", email, "Your notes, commits and baselines carry these. This browser keeps them.")],
    submit: "Save",
    onSubmit() {
      declareAuthor(`${name.value.trim()} <${email.value.trim()}>`);
      void refreshFrame();
    },
  });
}

function chooseKind() {
  const forms = session.forms.filter((it) => it.creatable);
  const isMixed = new Set(forms.map((it) => it.format)).size > 1;
  const choices = forms.map(({ kind, format, noun }) =>
    button(isMixed ? `${noun} (${format})` : noun, () => {
      dialog.close();
      return attempt(() => createEntity(kind, { format }));
    }),
  );
  const { dialog } = openDialog({ title: "What do you want to add?", body: [h("div", { class: "kinds" }, choices)] });
}
