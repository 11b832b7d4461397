import { h } from "./dom.js";
import { filtered } from "./filters.js";
import { inline } from "./prose.js";
import { badge, caseLink, chips, entityLinks, href, pageHead, permalink, section, sourceLink, table } from "./widgets.js";
import { sentence } from "./words.js";

/** @import { Finding, Shortfall } from "./parts.js" */
/** @import { Context } from "./types.js" */

/** @param {Shortfall} it */
const subjectOf = (it) => it.case ?? (it.entities.join(" ") || it.cause);

/** @param {Context} context */
export async function gateView(context) {
  const { shortfalls, accepted, waivers, deferred, out_of_scope, warnings } = await context.store.part("shortfalls");
  const lines = await context.store.lines();
  return [
    pageHead("Gate", "All that fails the gate, what it leaves out, and what it warns of."),
    filtered(context, shortfalls, {
      label: "Search the shortfalls",
      text: (it) => [it.entities.join(" "), it.case, it.cause, it.place],
      facets: [
        { name: "kind", label: "Kind", of: (it) => it.kind, word: sentence },
        { name: "code", label: "Code", of: (it) => it.code ?? undefined },
        { name: "about", label: "About", of: subjectOf, linkOnly: true },
      ],
      render: (rows) => shortfallTable(context, rows, true),
    }),
    waivers.length > 0 &&
      section(
        "Waivers",
        table(waivers, [
          { label: "Waiver", class: "key", cell: (it) => [entityLinks([it.id]), " ", badge(it.state)] },
          { label: "Requirement", class: "key", cell: (it) => entityLinks([it.requirement], lines) },
          {
            label: "Rationale",
            class: "wide",
            cell: (it) => [it.rationale, (it.cases ?? ["All of its cases"]).map((name) => h("small", null, name))],
          },
          { label: "Approver", cell: (it) => it.approver },
          { label: "Holds", cell: (it) => [it.expires && `until ${it.expires} `, it.build && `for ${it.build}`] },
        ]),
      ),
    accepted.length > 0 && section("Accepted by the baseline", shortfallTable(context, accepted, true, "accepted")),
    deferred.length > 0 &&
      section(
        "Deferred",
        table(deferred, [
          { label: "Entity", class: "key", cell: (it) => entityLinks([it.entity], lines) },
          { label: "Why", class: "wide", cell: (it) => it.reason },
        ]),
      ),
    out_of_scope.length > 0 &&
      section(
        "Out of scope",
        table(out_of_scope, [
          { label: "Entity", class: "key", cell: (id) => entityLinks([id], lines) },
          { label: "Title", class: "wide", cell: (id) => lines.get(id)?.title },
          { label: "Lifecycle", cell: (id) => lines.get(id)?.lifecycle },
        ]),
      ),
    warnings.length > 0 && section("Warnings", warningTable(context, warnings)),
  ];
}

/**
 * @param {Context} context
 * @param {Shortfall[]} rows
 * @param {boolean} [withKind]
 * @param {string} [name] tells the tables of one view apart
 */
export function shortfallTable(context, rows, withKind = false, name = "shortfalls") {
  /** @param {Shortfall} it */
  const link = (it) => permalink(href("gate", "", { kind: it.kind, about: subjectOf(it) }), "this shortfall");
  return table(
    rows,
    [
      withKind && {
        label: "Kind",
        cell: (it) => [h("strong", null, sentence(it.kind)), chips([it.code !== it.kind && (it.code ?? false)])],
      },
      rows.some((it) => it.entities.length) && {
        label: "Concerns",
        class: "key",
        cell: (it) => entityLinks(it.entities),
      },
      {
        label: "Cause",
        class: "wide",
        cell: (it) => [
          link(it),
          it.cause,
          it.case && h("small", null, caseLink(it.case)),
          it.place && h("small", null, place(context, it.place)),
        ],
      },
      { label: "Next step", class: "wide next", cell: (it) => inline(it.next_step) },
    ],
    { name, empty: "Nothing fails the gate." },
  );
}

/**
 * @param {Context} context
 * @param {string} text `file:line:column`, as far as known
 */
function place(context, text) {
  const [, path, line] = /^(.*?)(?::(\d+))?(?::\d+)?$/s.exec(text) ?? [];
  return sourceLink(context, path, Number(line ?? 0));
}

/**
 * @param {Context} context
 * @param {Finding[]} warnings
 */
const warningTable = (context, warnings) =>
  table(
    warnings,
    [
      { label: "Code", class: "tight", cell: (it) => h("code", null, it.code) },
      {
        label: "Finding",
        class: "wide",
        cell: (it) => [it.message, h("small", null, sourceLink(context, it.file, it.line))],
      },
      { label: "Fix", class: "wide next", cell: (it) => inline(it.fix) },
    ],
    { name: "warnings" },
  );
