import { annotationTable } from "./annotations.js";
import { chain } from "./chain.js";
import { h, joined } from "./dom.js";
import { flagsOf } from "./entity-list.js";
import { evidence } from "./members.js";
import { planStanding } from "./plans.js";
import { prose } from "./prose.js";
import { goalTree } from "./safety.js";
import { notFound } from "./shell.js";
import { groupBy } from "./store.js";
import { badge, chips, entityLinks, facts, href, list, notice, section, sourceLink, toneOf } from "./widgets.js";
import { kindName, plain, sentence } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Detail, Line } from "./parts.js" */
/** @import { Context } from "./types.js" */

/** The fields that are read as text, in their order. The others are listed as facts. */
const TEXTS = ["description", "hazard", "hazardous_situation", "harm", "residual", "rationale", "procedure", "details"];
const LABELS = new Map([
  ["status", "Lifecycle"],
  ["residual", "Residual risk"],
  ["ext_ref", "Reference"],
  ...["sil", "asil", "pl", "cal", "wcet"].map((it) => /** @type {const} */ ([it, it.toUpperCase()])),
]);
const BASES = new Map([
  ["own", "its own cases"],
  ["derived", "what is below it"],
  ["own+derived", "its own cases and what is below it"],
]);

/** @param {string} field */
const label = (field) => LABELS.get(field) ?? sentence(field);

/** @param {Context} context */
export async function entityView(context) {
  const { store, slots, argument: id, printing } = context;
  const [lines, detail] = await Promise.all([store.lines(), store.detail(id)]);
  const line = lines.get(id);
  if (!line || !detail) return notFound(id);

  const gaps = (await store.gapsByEntity()).get(id) ?? [];
  const siblings = line.kind === "requirement" ? href("requirements") : href("entities", "", { kind: line.kind });
  const head = h(
    "div",
    { class: "page-head" },
    h(
      "div",
      null,
      h(
        "p",
        { class: "crumbs" },
        h("a", { href: siblings }, kindName(line.kind)),
        badge(line.status),
        chips(flagsOf(line)),
      ),
      h("h1", null, h("span", { class: "id" }, id), " ", line.title),
    ),
    h("div", { class: "actions" }, slots.entityActions?.(line, detail)),
  );
  const text = [texts(detail), quotes(detail)].flat().filter(Boolean);
  return [
    head,
    gaps.length > 0 &&
      notice(
        toneOf(line.status) === "bad" ? "bad" : "warn",
        list(gaps.map((gap) => [h("strong", null, sentence(gap.kind), ": "), gap.message])),
      ),
    h(
      "div",
      { class: "columns" },
      h("div", null, text.length > 0 && h("div", { class: "card" }, text), !printing && (await chain(context, line))),
      h("div", { class: "card" }, properties(context, line, detail), relations(detail, lines)),
    ),
    await evidence(context, line, detail),
    line.kind === "test_plan" && !printing && (await planStanding(context, id)),
    line.kind === "goal" && !printing && (await goalTree(context, id)),
    detail.annotations && section("In the source code", annotationTable(context, detail.annotations)),
    detail.notes &&
      section(
        "Notes",
        detail.notes.map((it, at) => note(it, slots.noteActions?.(line, it, at))),
      ),
    slots.entitySections?.(line, detail),
  ];
}

/** @param {Detail} detail */
const texts = ({ fields }) =>
  TEXTS.flatMap((name) =>
    fields
      .filter(([field]) => field === name)
      .map(([, text]) => [name !== "description" && h("h2", { class: "minor" }, label(name)), prose(text)]),
  );

/** @param {Detail} detail */
const quotes = ({ quotes = [] }) =>
  quotes.map(([source, text]) =>
    h("blockquote", null, h("p", { class: "prose" }, text), h("a", { href: href("sources", source) }, source)),
  );

/**
 * @param {Context} context
 * @param {Line} line
 * @param {Detail} detail
 */
function properties(context, line, detail) {
  const fields = grouped(detail.fields.filter(([field]) => !TEXTS.includes(field)));
  const verdicts = Object.entries(line.verdicts ?? {}).map(([name, verdict]) => [h("div", null, name), badge(verdict)]);
  return facts([
    ["Judged by", BASES.get(detail.basis ?? "")],
    ["Level demanded", line.level],
    ["Level provided", detail.provided_level],
    ["By configuration", verdicts.length > 0 && list(verdicts)],
    ...fields.map(([field, values]) => pair(label(field), values.join(", "))),
    ["Tags", line.tags?.join(", ")],
    ["Modules", detail.modules?.join(", ")],
    ...Object.entries(detail.custom ?? {}).map(([name, value]) => pair(name, plain(value))),
    ["Defined in", sourceLink(context, detail.file, detail.line)],
  ]);
}

/**
 * @param {Detail} detail
 * @param {Map<string, Line>} lines
 */
function relations({ links = [], referrers = [] }, lines) {
  const from = grouped(referrers.map((it) => [it.meaning, it.id])).map(([meaning, ids]) =>
    pair(`What ${meaning.replace(/ the \w+$/, "")} it`, someLinks(ids, lines)),
  );
  return facts([
    ...grouped(links.map((it) => [it.meaning, it.id])).map(([meaning, ids]) =>
      pair(sentence(meaning), someLinks(ids, lines)),
    ),
    ...from,
  ]);
}

/**
 * @param {string[]} ids
 * @param {Map<string, Line>} lines
 */
function someLinks(ids, lines) {
  const shown = 12;
  const more =
    ids.length > shown &&
    h("details", null, h("summary", null, `${ids.length - shown} more`), entityLinks(ids.slice(shown), lines));
  return joined([entityLinks(ids.slice(0, shown), lines), more], " ");
}

/** @param {NonNullable<Detail["notes"]>[number]} note @param {Child} actions */
const note = ({ kind, text, open }, actions) =>
  h("div", { class: "card" }, h("h3", null, sentence(kind), chips([open && "open"])), prose(text), actions);

/**
 * @param {string} name
 * @param {Child} value
 * @returns {[string, Child]}
 */
const pair = (name, value) => [name, value];

/** @param {[string, string][]} pairs */
function grouped(pairs) {
  return [...groupBy(pairs, ([key]) => [key])].map(
    ([key, group]) => /** @type {const} */ ([key, group.map(([, value]) => value)]),
  );
}
