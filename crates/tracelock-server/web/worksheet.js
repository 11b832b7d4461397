// Deciding who owns each contested case of a migration worksheet.

import { h, joined } from "../../tracelock-report/web/dom.js";
import { bar, entityLine, href, pageHead, paged, table } from "../../tracelock-report/web/widgets.js";
import { number } from "../../tracelock-report/web/words.js";
import { get } from "./api.js";
import { select } from "./controls.js";
import { actionButton, attempt, message, withCode } from "./messages.js";
import { save, session } from "./session.js";

/** @import { Contested, Group } from "./types.js" */

const [OPEN, NOBODY, INHERITED] = ["?", "none", ""];

/** @param {Group} group */
const openCases = (group) => group.cases.filter((it) => (it.owner ?? group.owner) === OPEN).length;

/** @type {import("../../tracelock-report/web/types.js").View} */
export async function worksheetView({ store, argument, query, setQuery }) {
  const paths = session.state.worksheets;
  const path = argument || paths[0];
  if (!path) return [pageHead("Worksheet"), message("none", "Make one with `tracelock migrate plan --out owners.rrplan`.")];
  const [sheet, lines] = await Promise.all([get("worksheet", { path }), store.lines()]);
  /** @type {Group[]} */
  const groups = sheet.worksheet.groups;
  let decisions = Promise.resolve();

  /** @param {Group} group @param {string | undefined} casePath @param {string} owner */
  function decide({ target, group }, casePath, owner) {
    // One at a time, each from the version that the last one left.
    decisions = decisions.then(() =>
      attempt(async () => {
        const decision = { target, group, path: casePath, owner: owner || null };
        await save({ action: "decide", worksheet: path, version: sheet.version, decisions: [decision] }, "Saved the decision").finally(session.refresh);
        sheet.version = (await get("worksheet", { path })).version;
      }),
    );
  }

  /** @param {Group} group @param {Group["cases"][number]} [testCase] */
  function ownerInput(group, testCase) {
    /** @type {[string, string][]} */
    const options = [[OPEN, "Not decided"], [NOBODY, "None of them"]];
    const ids = testCase?.counts_toward ?? group.counts_toward ?? [];
    const inherited = testCase ? [/** @type {[string, string]} */ ([INHERITED, "As the group"])] : [];
    const label = `Owner of ${testCase?.path ?? (group.group || group.target)}`;
    const input = select([...inherited, ...ids, ...options], (testCase ?? group).owner ?? INHERITED, { "aria-label": label });
    input.addEventListener("change", () => decide(group, testCase?.path, input.value));
    return input;
  }

  /** @param {Contested} it @param {(owner: string) => void} accept */
  const proposal = ({ proposed, reason, proposed_by, owner }, accept) =>
    proposed && [
      `Proposed${proposed_by ? ` by ${proposed_by}` : ""}: `,
      h("b", null, proposed),
      reason && ` (${reason}) `,
      owner !== proposed && actionButton("Accept", () => accept(proposed), "small"),
    ];

  /** @param {Group} group */
  function card(group) {
    const open = openCases(group);
    const state = h("span", { class: `badge ${open ? "warn" : "good"}` }, open ? `${open} open` : "decided");
    const title = h("h2", null, group.group || group.target, " ", h("small", null, group.group && group.target), " ", state);
    const cases = table(
      group.cases,
      [
        { label: "Case", class: "wide", cell: (it) => [it.path, h("small", null, proposal(it, (owner) => decide(group, it.path, owner)))] },
        { label: "Owner", class: "tight", cell: (it) => ownerInput(group, it) },
      ],
      { name: `${group.target} ${group.group}` },
    );
    return h(
      "div",
      { class: "card form-stack" },
      h("div", { class: "spread" }, title, h("label", { class: "tick" }, "Owner of the group", ownerInput(group))),
      h("div", null, group.counts_toward?.map((id) => h("div", null, entityLine(id, lines)))),
      group.proposed && h("div", null, proposal(group, (owner) => decide(group, undefined, owner))),
      cases,
    );
  }

  const filter = select([["", "All groups"], ["open", "Groups with open cases"]], query.get("show") ?? "", { "aria-label": "Show" });
  filter.addEventListener("change", () => {
    setQuery("show", filter.value);
    session.refresh();
  });
  const open = groups.reduce((sum, it) => sum + openCases(it), 0);
  const all = groups.reduce((sum, it) => sum + it.cases.length, 0);
  const others = paths.filter((it) => it !== path).map((it) => h("a", { href: href("worksheet", it) }, it));
  return [
    pageHead("Worksheet", ["Give each case in ", h("code", null, path), " the one entity that it was written for. Each choice is saved at once."], joined(others)),
    h("div", { class: "filters spread" }, h("span", { class: "progress" }, bar([["passed", all - open], ["", open]]), `${number(all - open)} of ${number(all)} cases decided`), filter),
    !open && message("good", "All is decided. ", [], withCode(`Go on with \`tracelock migrate apply ${path} --stage tags --dry-run\`.`)),
    paged(groups.filter((it) => !filter.value || openCases(it)), (some) => some.map(card), { name: "groups", size: 20, empty: "No such groups." }),
  ];
}
