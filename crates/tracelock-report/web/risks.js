import { h } from "./dom.js";
import { filtered } from "./filters.js";
import { groupBy } from "./store.js";
import { badge, entityLink, glyph, href, list, notice, pageHead, section, table } from "./widgets.js";
import { counted } from "./words.js";

/** @import { Estimate, Line, Risks } from "./parts.js" */
/** @import { Context } from "./types.js" */
/** @typedef {Risks["risks"][number]} Risk */

const NAMED_IN_A_CELL = 3;

/** @param {Pick<Estimate, "severity" | "likelihood">} estimate */
const cellName = ({ severity, likelihood }) => `${severity ?? "?"} × ${likelihood ?? "?"}`;

/** @param {Context} context */
export async function risksView(context) {
  const [part, lines] = await Promise.all([context.store.part("risks"), context.store.lines()]);
  const { risks, acceptable_score: acceptable } = part;
  const unproven = risks.filter((it) => lines.get(it.id)?.status !== "MITIGATED").length;
  const unplaced = risks.filter((it) => it.before.score === null || it.after.score === null).length;

  /** @param {Estimate} it */
  const estimate = (it) => [
    it.score !== null && acceptable !== null && it.score > acceptable
      ? badge("error", `${it.score}, too high`)
      : (it.score ?? "not scored"),
    h("small", null, cellName(it)),
  ];
  /** @param {Risk[]} rows */
  const render = (rows) =>
    table(
      rows,
      [
        { label: "Risk", class: "wide", cell: (it) => [entityLink(it.id), " ", lines.get(it.id)?.title] },
        { label: "Before", cell: (it) => estimate(it.before) },
        { label: "After", cell: (it) => estimate(it.after) },
        {
          label: "Mitigations",
          cell: (it) => list(it.mitigations.map((id) => [entityLink(id), " ", badge(lines.get(id)?.status)])),
        },
        { label: "Verdict", class: "tight", cell: (it) => badge(lines.get(it.id)?.status) },
      ],
      { name: "risks", empty: "The model has no risk." },
    );
  return [
    pageHead(
      "Risks",
      [
        "Rows are severities and columns likelihoods; the score is their product. ",
        acceptable === null
          ? "The model sets no acceptable score."
          : `Up to ${acceptable} is acceptable; cells above that are marked ✕.`,
      ],
      context.slots.listActions?.("risk"),
    ),
    unproven > 0 &&
      notice(
        "warn",
        `For ${counted(unproven, "risk")}, marked !, the evidence does not yet prove the mitigations, so the estimate after them does not yet hold.`,
      ),
    h("div", { class: "halves" }, grid(part, lines, "before"), grid(part, lines, "after")),
    unplaced > 0 && notice("none", `The grids leave out ${counted(unplaced, "risk")} without a full estimate.`),
    section(
      "Register",
      filtered(context, risks, {
        label: "Search the risks",
        text: (it) => [it.id, lines.get(it.id)?.title, it.mitigations],
        facets: [
          { name: "status", label: "Verdict", of: (it) => lines.get(it.id)?.status },
          { name: "before", label: "Before", of: (it) => cellName(it.before) },
          { name: "after", label: "After", of: (it) => cellName(it.after) },
        ],
        render,
      }),
    ),
  ];
}

/**
 * @param {Risks} part
 * @param {Map<string, Line>} lines
 * @param {"before" | "after"} when
 */
function grid({ risks, severities, likelihoods, acceptable_score: acceptable }, lines, when) {
  const cells = groupBy(risks, (it) => [cellName(it[when])]);
  /** @param {Risk} risk */
  const named = ({ id }) =>
    h(
      "a",
      { class: "id", href: href("entity", id) },
      when === "after" && lines.get(id)?.status !== "MITIGATED" && "! ",
      id,
    );
  /**
   * @param {string} severity
   * @param {string} likelihood
   */
  function cell(severity, likelihood) {
    const score = (severities.indexOf(severity) + 1) * (likelihoods.indexOf(likelihood) + 1);
    const [name, isTooHigh] = [cellName({ severity, likelihood }), acceptable !== null && score > acceptable];
    const here = cells.get(name) ?? [];
    return h(
      "td",
      { class: acceptable === null ? "none" : isTooHigh ? "bad" : "good" },
      h("small", null, score, isTooHigh && glyph("error")),
      here.length > NAMED_IN_A_CELL
        ? h("a", { href: href("risks", "", { [when]: name }) }, counted(here.length, "risk"))
        : here.map(named),
    );
  }
  const rows = severities.toReversed().map((severity) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, severity),
      likelihoods.map((it) => cell(severity, it)),
    ),
  );
  const head = h(
    "tr",
    null,
    h("td"),
    likelihoods.map((it) => h("th", { scope: "col" }, it)),
  );
  return h(
    "div",
    { class: "card risk-grid" },
    h("h2", null, when === "before" ? "Before mitigation" : "After mitigation"),
    h("table", null, h("thead", null, head), h("tbody", null, rows)),
  );
}
