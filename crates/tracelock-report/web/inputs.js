import { h } from "./dom.js";
import { badge, chips, facts, href, list, notice, paged, pageHead, section, sourceLink, table } from "./widgets.js";
import { number, plain, sentence } from "./words.js";

/** @import { Inputs } from "./parts.js" */
/** @import { Context } from "./types.js" */

/** @param {Context} context */
export async function inputsView(context) {
  const inputs = await context.store.part("inputs");
  const { losses, feeds } = inputs.counts;
  /** @param {string[]} paths */
  const files = (paths) =>
    h(
      "div",
      { class: "card" },
      paged(paths, (some) => list(some.map((it) => sourceLink(context, it))), { size: 30 }),
    );
  return [
    pageHead("What was read", "The files and the rules that the verdicts were reached from."),
    h("pre", { class: "card" }, inputs.text.trimEnd()),
    losses.length > 0 &&
      section(
        "Lost results",
        paged(losses, (some) => some.map((it) => notice("bad", h("strong", null, it.target, ": "), it.message)), {
          size: 20,
        }),
      ),
    feeds &&
      section(
        "Feeds",
        table(feeds, [
          { label: "Feed", cell: (it) => it.name },
          { label: "Lane", cell: (it) => it.lane },
          { label: "Files", class: "number", cell: (it) => number(it.files) },
          { label: "Problems", class: "wide", cell: (it) => (it.problems.length ? list(it.problems) : "none") },
        ]),
      ),
    section("Result files", resultFiles(inputs)),
    section("Targets", targets(inputs)),
    section("Model files", files(inputs.model_files)),
    inputs.passed_over.length > 0 && section("Passed over, as they hold no tests", files(inputs.passed_over)),
    section("Rules", h("div", { class: "card" }, rules(inputs))),
  ];
}

/** @param {Inputs} inputs */
const resultFiles = ({ result_files }) =>
  table(
    result_files,
    [
      {
        label: "File",
        class: "wide",
        cell: (it) => [
          it.path,
          chips([it.feed, it.stored && "stored", it.expired && "expired"]),
          it.remarks?.map((text) => h("small", null, text)),
        ],
      },
      { label: "Format", class: "tight", cell: (it) => it.format },
      { label: "Dated", class: "tight", cell: (it) => it.date },
    ],
    { name: "result files", size: 30, empty: "No results were read." },
  );

/** @param {Inputs} inputs */
const targets = ({ attribution }) =>
  table(
    Object.entries(attribution.targets),
    [
      {
        label: "Target",
        class: "wide",
        cell: ([name, it]) => [
          it.cases ? h("a", { href: href("cases", "", { q: `${name}#` }) }, name) : name,
          chips([it.in_lane === false && "out of lane"]),
          it.tainted && h("small", null, it.tainted),
        ],
      },
      {
        label: "Run",
        class: "tight",
        cell: ([, it]) => (it.tainted ? badge("tainted") : it.ran ? "ran" : badge("not-run")),
      },
      { label: "Cases", class: "number", cell: ([, it]) => number(it.cases) },
      { label: "Owned", class: "number", cell: ([, it]) => number(it.owned) },
      { label: "Quarantined", class: "number", cell: ([, it]) => number(it.quarantined) },
    ],
    { name: "targets", size: 30 },
  );

/** @param {Inputs} inputs */
const rules = ({ attribution, levels, policy }) =>
  facts([
    ["Attribution", attribution.mode],
    ["Lock", attribution.lock ?? "none"],
    ["Coverage locks", attribution.coverage_locks?.join(", ")],
    ["Levels", levels.map(({ name, rank }) => `${name} (${rank ?? "unranked"})`).join(", ")],
    ...Object.entries(policy).map(([key, value]) => /** @type {[string, string]} */ ([sentence(key), plain(value)])),
  ]);
