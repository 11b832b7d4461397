import { h } from "./dom.js";
import { filtered } from "./filters.js";
import { caseLink, chips, entityLink, href, pageHead, permalink, table } from "./widgets.js";
import { sentence } from "./words.js";

/** @import { Gap } from "./parts.js" */
/** @import { Context } from "./types.js" */

/** @param {Context} context */
export async function gapsView(context) {
  const [gaps, lines] = await Promise.all([context.store.part("gaps"), context.store.lines()]);
  /** @param {Gap} gap */
  const subject = ({ entity }) =>
    lines.has(entity) ? entityLink(entity) : entity.includes("#") ? caseLink(entity) : entity;
  /** @param {Gap} gap */
  const work = (gap) => [
    permalink(href("gaps", "", { kind: gap.kind, about: gap.entity }), "this gap"),
    h("div", null, subject(gap), " ", lines.get(gap.entity)?.title),
    gap.message,
    chips([
      gap.demanded_level && `demands ${gap.demanded_level}`,
      gap.provided_level && `has ${gap.provided_level}`,
      gap.lane_hint,
    ]),
  ];
  /** @param {Gap[]} rows */
  const render = (rows) =>
    table(
      rows,
      [
        { label: "Kind", cell: (it) => h("strong", null, sentence(it.kind)) },
        { label: "What is left", class: "wide", cell: work },
        { label: "Route", class: "tight", cell: (it) => it.route },
      ],
      { name: "gaps", empty: "No work is left." },
    );
  return [
    pageHead("Gaps", "The work that is left. Not every gap fails the gate."),
    filtered(context, gaps, {
      label: "Search the gaps",
      text: (it) => [it.entity, it.message],
      facets: [
        { name: "kind", label: "Kind", of: (it) => it.kind, word: sentence },
        { name: "route", label: "Route", of: (it) => it.route },
        { name: "about", label: "About", of: (it) => it.entity, linkOnly: true },
      ],
      render,
    }),
  ];
}
