import { h } from "./dom.js";
import { shortfallTable } from "./shortfalls.js";
import { badge, bar, chips, facts, glyph, href, list, section, tile, toneOf } from "./widgets.js";
import { counted, number, plain, sentence } from "./words.js";

/** @import { Overview } from "./parts.js" */
/** @import { Context } from "./types.js" */

const VERDICTS = ["VERIFIED", "WAIVED", "UNDER-VERIFIED", "PARTIAL", "INCOMPLETE", "UNVERIFIED", "FAILED", "INVALID"];

/** @param {Context} context */
export function overviewView(context) {
  const { overview, printing } = context;
  return [
    printing && h("p", { class: "cover" }, overview.title),
    answer(overview),
    tiles(overview),
    verdicts(overview),
    overview.obstacles.length > 0 &&
      section(
        "What is in the way",
        overview.obstacles.map((it) => obstacle(context, it)),
      ),
    section("What this report rests on", h("div", { class: "card" }, basis(overview))),
  ];
}

/**
 * A gate that passes for a part of the product, or without a lock, does not make it releasable.
 * @param {Overview} overview
 */
function answer({
  passed,
  scope,
  lane,
  deferred,
  waivers,
  accepted,
  unlocked,
  unlocked_texts,
  locks,
  obstacles,
  verified,
  in_scope,
  out_of_scope,
  summary,
}) {
  const limits = [
    scope && `This answer is for a part of the product only: ${scope}`,
    lane && `This answer is for the lane “${lane}” only.`,
    deferred > 0 &&
      h("a", { href: href("gate") }, `The gate defers ${counted(deferred, "item")}, which it has not judged.`),
    waivers > 0 && h("a", { href: href("gate") }, `It rests on ${counted(waivers, "waiver")}, in place of proof.`),
    accepted > 0 && h("a", { href: href("gate") }, `A baseline accepts ${counted(accepted, "shortfall")}.`),
    unlocked && "No lock was demanded, so a deleted test or a reworded requirement would go unnoticed.",
  ].filter(Boolean);
  const count = obstacles.reduce((sum, it) => sum + it.count, 0);
  const [status, headline] = !passed
    ? ["failed", "Not releasable"]
    : limits.length
      ? ["incomplete", "The gate passes, with limits"]
      : ["passed", "Releasable"];
  const sentences = [
    `${number(verified)} of ${counted(in_scope, "requirement")} in scope ${verified === 1 ? "is" : "are"} verified.`,
    summary.requirements_waived && `${number(summary.requirements_waived)} waived.`,
    out_of_scope && `${number(out_of_scope)} more ${out_of_scope === 1 ? "is" : "are"} out of scope.`,
    !unlocked && !locks.length && "There is no lock, so a rewording would go unnoticed.",
    locks.length &&
      unlocked_texts &&
      `No lock holds the text of ${counted(unlocked_texts, "requirement")}, so a rewording would go unnoticed.`,
    count && `${counted(count, "shortfall")} ${count === 1 ? "is" : "are"} in the way.`,
  ];
  return h(
    "div",
    { class: `answer ${toneOf(status)}` },
    glyph(status),
    h(
      "div",
      null,
      h("h1", null, headline),
      h("p", null, sentences.filter(Boolean).join(" ")),
      limits.length > 0 && list(limits),
    ),
  );
}

/** @param {Overview} overview */
function tiles({ summary, warnings }) {
  /** @type {[string, string, string, string][]} */
  const shares = [
    ["user_needs", "user_needs_validated", "user needs validated", href("entities", "", { kind: "user_need" })],
    ["requirements", "requirements_verified", "requirements verified", href("requirements")],
    ["risks", "risks_mitigated", "risks mitigated", href("risks")],
    ["test_cases", "test_cases_owned", "cases traced", href("cases")],
  ];
  return h(
    "div",
    { class: "tiles" },
    shares.map(
      ([all, done, label, address]) =>
        summary[all] > 0 &&
        tile([number(summary[done]), h("small", null, ` of ${number(summary[all])}`)], label, address),
    ),
    tile(number(summary.gaps), summary.gaps === 1 ? "gap" : "gaps", summary.gaps ? href("gaps") : undefined),
    warnings > 0 && tile(number(warnings), warnings === 1 ? "warning" : "warnings", href("gate")),
  );
}

/** @param {Overview} overview */
function verdicts({ summary }) {
  /** @type {[string, number][]} */
  const shares = VERDICTS.map((status) => [status, summary[`requirements_${status.toLowerCase().replace("-", "_")}`]]);
  const legend = shares.map(
    ([status, count]) =>
      count > 0 && h("a", { href: href("requirements", "", { status }) }, badge(status), ` ${number(count)}`),
  );
  return (
    summary.requirements > 0 &&
    h("div", { class: "card shares" }, h("h2", null, "Requirements by verdict"), bar(shares), h("div", null, legend))
  );
}

/**
 * @param {Context} context
 * @param {Overview["obstacles"][number]} obstacle
 */
function obstacle(context, { kind, code, meaning, count, first }) {
  const all = href("gate", "", code ? { kind, code } : { kind });
  return h(
    "div",
    { class: "obstacle" },
    h("h3", null, `${sentence(kind)} (${number(count)})`, chips([code !== kind && code])),
    h("p", { class: "muted" }, meaning),
    shortfallTable(context, first),
    count > first.length &&
      h("p", { class: "more" }, h("a", { href: all }, `${number(count - first.length)} more under “Gate”`)),
  );
}

/** @param {Overview} overview */
const basis = ({ project, locks, builds, dates, as_of, configurations, tool_version }) =>
  facts([
    ...Object.entries(project).map(([key, value]) => /** @type {[string, string]} */ ([sentence(key), plain(value)])),
    ["Results dated", [...new Set(dates)].join(" to ")],
    ["As of", as_of],
    ["Builds", builds.join(", ")],
    ["Configurations", configurations.join(", ")],
    ["Locks", locks.join(", ") || "none"],
    ["Inputs", h("a", { href: href("inputs") }, "What was read")],
    ["Written by", `tracelock ${tool_version}`],
  ]);
