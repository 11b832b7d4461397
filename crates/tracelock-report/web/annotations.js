import { h } from "./dom.js";
import { filtered } from "./filters.js";
import { entityLinks, pageHead, sourceLink, table } from "./widgets.js";

/** @import { Annotation } from "./parts.js" */
/** @import { Context } from "./types.js" */

/** @param {Context} context */
export async function annotationsView(context) {
  return [
    pageHead("Annotations", "The places in the source code that name an entity. They are links, and no evidence."),
    filtered(context, await context.store.part("annotations"), {
      label: "Search the annotations",
      text: (it) => [it.ids, `${it.path}:${it.line}`, it.symbol, it.text],
      facets: [{ name: "relation", label: "Relation", of: (it) => it.relation }],
      render: (rows) => annotationTable(context, rows),
    }),
  ];
}

/**
 * @param {Context} context
 * @param {Annotation[]} rows
 */
export const annotationTable = (context, rows) =>
  table(
    rows,
    [
      {
        label: "Place",
        class: "wide",
        cell: (it) => [
          it.symbol && h("code", null, it.symbol),
          " ",
          it.text,
          h("small", null, sourceLink(context, it.path, it.line)),
        ],
      },
      { label: "Relation", class: "tight", cell: (it) => it.relation },
      { label: "Names", class: "key", cell: (it) => entityLinks(it.ids) },
    ],
    { name: "annotations" },
  );
