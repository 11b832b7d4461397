import { h } from "./dom.js";
import { filtered } from "./filters.js";
import { results } from "./results.js";
import { behaviour } from "./score.js";
import { notFound } from "./shell.js";
import { shortfallTable } from "./shortfalls.js";
import { caseKey } from "./store.js";
import {
  badge,
  caseLink,
  chips,
  entityLine,
  entityLinks,
  facts,
  href,
  list,
  notice,
  pageHead,
  section,
  sourceLink,
  table,
} from "./widgets.js";

/** @import { Case } from "./parts.js" */
/** @import { Context } from "./types.js" */

/** @param {Case} it */
const ownership = (it) =>
  it.quarantine ? "quarantined" : !it.owners ? "unowned" : it.owners.length > 1 ? "shared" : "owned";

/** @param {Case} it */
function owners(it) {
  if (it.quarantine) return [badge("quarantined"), h("small", null, entityLinks(it.disputed))];
  return it.owners ? entityLinks(it.owners) : h("span", { class: "muted" }, "nobody");
}

/** @param {Context} context */
export async function casesView(context) {
  const { store, slots, printing } = context;
  /** @param {Case} it */
  const describe = (it) => [
    caseLink(caseKey(it), it.path),
    chips(it.marks),
    h("small", null, it.target, it.file && " · ", sourceLink(context, it.file, it.line)),
    printing ? results(it, true) : it.message && h("small", { class: "excerpt" }, it.message),
  ];
  /** @param {Case[]} rows */
  const render = (rows) =>
    table(
      rows,
      [
        { label: "Result", class: "tight", cell: (it) => badge(it.status) },
        { label: "Case", class: "wide", cell: describe },
        { label: "Counts for", class: "key", cell: owners },
        slots.caseActions && { label: "Actions", class: "tight", cell: slots.caseActions },
      ],
      { name: "cases", empty: "No results were read." },
    );
  return [
    pageHead("Cases", "Every test result that was read, and what it counts for."),
    filtered(context, await store.allCases(), {
      label: "Search names, owners and messages",
      text: (it) => [caseKey(it), it.owners, it.disputed, it.file, it.message],
      facets: [
        { name: "status", label: "Result", of: (it) => it.status },
        { name: "ownership", label: "Ownership", of: ownership },
        { name: "mark", label: "Mark", of: (it) => it.marks },
      ],
      render,
    }),
  ];
}

/** @param {Context} context */
export async function caseView(context) {
  const { store, slots, argument: key } = context;
  const found = await store.caseByKey(key);
  if (!found) return missingCase(context);
  const [lines, inputs, specifications] = await Promise.all([
    store.lines(),
    store.part("inputs"),
    store.part("specifications"),
  ]);
  const [file, taint] = [inputs.result_files[found.report], inputs.attribution.targets[found.target]?.tainted];
  const dispute = inputs.attribution.quarantined.find((it) => it.case === key);
  const described = behaviour(found, specifications);
  /** @param {string[] | undefined} ids */
  const entities = (ids) => ids && list(ids.map((id) => entityLine(id, lines)));
  return [
    h("p", { class: "crumbs" }, h("a", { href: href("cases") }, "Case"), badge(found.status), chips(found.marks)),
    pageHead(found.path, found.target, slots.caseActions?.(found)),
    dispute && notice("bad", h("strong", null, "Quarantined: "), dispute.detail),
    taint && notice("bad", h("strong", null, "This result cannot be trusted: "), taint),
    h(
      "div",
      { class: "card" },
      facts([
        ["Counts for", entities(found.owners) ?? "nobody"],
        ["In dispute between", entities(found.disputed)],
        [
          "Through",
          entities(found.tests) ?? (found.via === "model" ? "a claim in the model" : found.via && `a ${found.via}`),
        ],
        ["Tagged with", entityLinks(found.declared, lines)],
        ["Source", sourceLink(context, found.file, found.line)],
        ["Read from", file && [file.path, chips([file.format, file.date])]],
        ["Builds", found.builds?.join(", ")],
      ]),
    ),
    described && section("What it tests", h("div", { class: "card" }, described)),
    (found.message || found.results) && section("Results", h("div", { class: "card" }, results(found, true))),
  ];
}

/**
 * A shortfall may name a case that is expected and has no result.
 * @param {Context} context
 */
async function missingCase(context) {
  const expecting = (await context.store.part("shortfalls")).shortfalls.filter((it) => it.case === context.argument);
  if (!expecting.length) return notFound(context.argument);
  return [pageHead(context.argument, "No result was read for this case."), shortfallTable(context, expecting, true)];
}
