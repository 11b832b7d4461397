// The editor: the report's views, with its own beside them.

import { h } from "../../tracelock-report/web/dom.js";
import { navigation, routes } from "../../tracelock-report/web/routes.js";
import { start } from "../../tracelock-report/web/shell.js";
import { adoptToken } from "./api.js";
import { assistantsView } from "./assistants.js";
import { codeView, sourceHref } from "./code.js";
import { entityActions } from "./entity.js";
import { createButton } from "./form.js";
import { banner, headerButtons, refreshFrame } from "./frame.js";
import { graphView } from "./graph.js";
import { lockView } from "./lock.js";
import { caseActions, claimingKinds } from "./move.js";
import { noteActions } from "./notes.js";
import { queueView } from "./queue.js";
import { follow, session, store, synchronise } from "./session.js";
import { compareView, historyView, versionsView } from "./versions.js";
import { worksheetView } from "./worksheet.js";

const hasGit = () => session.state.git;

/** @param {string} kind */
function listActions(kind) {
  const form = session.forms.find((it) => it.kind === kind && it.creatable);
  return form && createButton(form);
}

adoptToken();
// Pasting the address into an open tab loads nothing by itself.
addEventListener("hashchange", () => adoptToken() && location.reload());
await synchronise(false);

const { refresh } = start({
  store,
  routes: {
    ...routes,
    assistants: assistantsView,
    code: codeView,
    compare: compareView,
    graph: graphView,
    history: historyView,
    lock: lockView,
    queue: queueView,
    versions: versionsView,
    worksheet: worksheetView,
  },
  navigation: [
    ...navigation,
    { group: "Work", route: "queue", label: "Work queue" },
    { group: "Work", route: "graph", label: "Graph" },
    { group: "Work", route: "lock", label: "Lock" },
    { group: "Work", route: "worksheet", label: "Worksheet", shown: () => session.state.worksheets.length > 0 },
    { group: "Work", route: "assistants", label: "Assistants" },
    { group: "Versions", route: "versions", label: "Changes", shown: hasGit },
    { group: "Versions", route: "history", label: "History", shown: hasGit },
    { group: "Versions", route: "compare", label: "Compare", shown: hasGit },
  ],
  slots: {
    header: headerButtons,
    entityActions,
    listActions,
    noteActions,
    sourceHref,
    // Only a model with claims can move a case; the others get no column for it.
    get caseActions() {
      return claimingKinds().length ? caseActions : undefined;
    },
  },
});

const main = document.querySelector("main");
const column = h("div", null, banner);
main?.replaceWith(column);
column.append(main ?? "");

Object.assign(session, { refresh, refreshFrame });
void refreshFrame();
void follow();
