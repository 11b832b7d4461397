import { h } from "./dom.js";
import { filtered } from "./filters.js";
import { inline } from "./prose.js";
import { notFound } from "./shell.js";
import { badge, chips, entityLinks, href, notice, paged, pageHead, progress, section, table, toneOf } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { Source, Unit } from "./parts.js" */
/** @import { Context } from "./types.js" */

const WORDS = new Map([
  ["accounted", "quoted, not verified"],
  ["unsupported", "not supported"],
  ["partial", "partly quoted"],
  ["uncovered", "not covered"],
]);

/** @param {Unit} unit */
const stateOf = ({ status, verified }) => (verified ? "verified" : status === "supported" ? "accounted" : status);

/** @param {string} state */
const word = (state) => WORDS.get(state) ?? state;

/** @param {Context} context */
export async function sourcesView(context) {
  const { store, argument, printing } = context;
  const sources = await store.part("sources");
  const chosen = argument ? sources.find((it) => it.id === argument) : sources.find((it) => it.units.length);
  if (argument && !chosen) return notFound(argument);
  const unread = sources.filter((it) => !it.units.length).map((it) => it.id);
  /** @param {(unit: Unit) => boolean} counts */
  const share =
    (counts) =>
    (/** @type {Source} */ { units }) =>
      progress(units.filter(counts).length, units.length);
  return [
    pageHead("Source documents", "The texts that requirements quote: what is covered, and what is not."),
    unread.length > 0 &&
      notice(
        "warn",
        `There is no text to show for ${unread.join(", ")}. `,
        inline("A document that is fetched, or read by an extension, needs a run of `tracelock check` first."),
      ),
    table(
      sources,
      [
        {
          label: "Document",
          class: "key",
          cell: (it) => h("a", { class: "id", href: href("sources", it.id), "aria-current": it === chosen }, it.id),
        },
        {
          label: "From",
          class: "wide",
          cell: (it) => [it.uri, chips([it.format]), it.sha256 && h("small", null, `sha256 ${it.sha256}`)],
        },
        { label: "Covered", class: "tight", cell: share((it) => it.claims.length > 0) },
        { label: "Verified", class: "tight", cell: share((it) => it.verified) },
      ],
      { name: "sources", size: 15, empty: "The model quotes no document." },
    ),
    await Promise.all(sources.filter((it) => printing || it === chosen).map((it) => documentText(context, it))),
  ];
}

/**
 * @param {Context} context
 * @param {Source} source
 */
async function documentText(context, source) {
  const rows = await Promise.all(
    source.units.map(async (unit) => ({ unit, quotes: await partialQuotes(context, unit) })),
  );
  const isLinked = (/** @type {(typeof rows)[number]} */ row) => row.unit.location === context.query.get("at");
  /** @param {(typeof rows)[number]} row */
  function passage(row) {
    const { unit, quotes } = row;
    const state = stateOf(unit);
    return h(
      "div",
      { class: `passage ${toneOf(state)} ${isLinked(row) ? "linked" : ""}` },
      h(
        "div",
        null,
        h("p", { class: "prose" }, highlighted(unit.text, quotes)),
        h("a", { class: "source", href: href("sources", source.id, { at: unit.location }) }, unit.location),
        chips([unit.keyword]),
      ),
      h(
        "div",
        null,
        badge(state, word(state)),
        h("div", null, entityLinks(unit.claims)),
        unit.also_quoted_by && h("small", null, "Also quoted by ", entityLinks(unit.also_quoted_by)),
      ),
    );
  }
  return section(
    source.id,
    filtered(context, rows, {
      label: "Search the text",
      text: ({ unit }) => [unit.text, unit.location, unit.claims],
      facets: [
        { name: "state", label: "Coverage", of: ({ unit }) => stateOf(unit), word },
        { name: "keyword", label: "Keyword", of: ({ unit }) => unit.keyword },
      ],
      render: (shown) =>
        paged(shown, (some) => some.map(passage), {
          name: "passages",
          start: shown.findIndex(isLinked),
          empty: "Nothing in it is in scope.",
        }),
    }),
  );
}

/**
 * @param {Context} context
 * @param {Unit} unit
 */
async function partialQuotes({ store }, { status, also_quoted_by: ids = [] }) {
  const details = await Promise.all(status === "partial" ? ids.map((id) => store.detail(id)) : []);
  return details.flatMap((it) => it?.quotes ?? []).map(([, text]) => text);
}

/**
 * Marks where the quotes stand in a text, however their lines are broken.
 * @param {string} text
 * @param {string[]} quotes
 * @returns {Child}
 */
function highlighted(text, quotes) {
  if (!quotes.length) return text;
  const patterns = quotes.map((it) =>
    it
      .trim()
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/\s+/g, "\\s+"),
  );
  return text.split(new RegExp(`(${patterns.join("|")})`)).map((span, at) => (at % 2 ? h("mark", null, span) : span));
}
