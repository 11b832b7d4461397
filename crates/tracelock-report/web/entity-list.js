import { h } from "./dom.js";
import { filtered } from "./filters.js";
import { badge, chips, entityLink, pageHead, progress, table } from "./widgets.js";
import { counted, kindName } from "./words.js";

/** @import { Line } from "./parts.js" */
/** @import { Context } from "./types.js" */

/** @param {Context} context */
export const requirementsView = (context) =>
  entityList(
    context,
    "requirement",
    "Requirements",
    "Each requirement, with the verdict that its test evidence supports.",
  );

/** @param {Context} context */
export const entitiesView = (context) => entityList(context, "", "All entities", "Everything that the model defines.");

/** @param {Line} line */
export const flagsOf = (line) => [line.suspect && "suspect", line.out_of_scope && "out of scope"];

/**
 * @param {Context} context
 * @param {string} kind empty for all
 * @param {string} title
 * @param {string} lead
 */
async function entityList(context, kind, title, lead) {
  const { store, slots, query, printing } = context;
  const [index, texts] = await Promise.all([store.part("index"), store.part("texts")]);
  const descriptions = new Map(index.map((line, at) => [line, texts[at]]));
  const all = index.filter((line) => (kind ? line.kind === kind : !(printing && line.kind === "requirement")));
  const hasLevels = all.some((line) => line.level);

  /** @param {Line} line */
  const titleCell = (line) => [
    line.title,
    chips([...flagsOf(line), !!line.open_notes && counted(line.open_notes, "open note")]),
    line.tags && h("small", null, line.tags.join(" · ")),
  ];
  /** @param {Line[]} rows */
  const render = (rows) =>
    table(
      rows,
      [
        { label: "Id", class: "key", cell: (line) => entityLink(line.id) },
        !kind && { label: "Kind", class: "tight", cell: (line) => kindName(line.kind) },
        { label: "Title", class: "wide", cell: titleCell },
        { label: "Verdict", class: "tight", cell: (line) => badge(line.status) },
        {
          label: "Cases passed",
          class: "tight",
          cell: (line) => !!line.members && progress(line.passed ?? 0, line.members),
        },
        !!kind && hasLevels && { label: "Demands", class: "tight", cell: (line) => line.level },
      ],
      { name: "entities" },
    );

  return [
    pageHead(
      printing && !kind ? "Other entities" : title,
      !printing && lead,
      slots.listActions?.(kind || (query.get("kind") ?? "")),
    ),
    filtered(context, all, {
      label: "Search ids, titles and text",
      text: (line) => [line.id, line.title, line.status, line.owner, line.tags?.join(" "), descriptions.get(line)],
      facets: [
        { name: "kind", label: "Kind", of: (line) => line.kind, word: kindName },
        { name: "status", label: "Verdict", of: (line) => line.status },
        { name: "level", label: "Level", of: (line) => line.level },
        { name: "tag", label: "Tag", of: (line) => line.tags },
        { name: "owner", label: "Owner", of: (line) => line.owner },
        { name: "lifecycle", label: "Lifecycle", of: (line) => line.lifecycle },
        { name: "flag", label: "Flag", of: (line) => [...flagsOf(line), !!line.open_notes && "open notes"] },
      ],
      render,
    }),
  ];
}
