import { h } from "./dom.js";
import { coverageFacts } from "./matrix.js";
import { badge, chips, entityLink, entityLinks, facts, paged, pageHead, section, table } from "./widgets.js";

/** @import { Line, Plan } from "./parts.js" */
/** @import { Context } from "./types.js" */

/** @param {Context} context */
export async function plansView({ store }) {
  const [plans, lines] = await Promise.all([store.part("plans"), store.lines()]);
  /** @param {Plan} plan */
  const card = (plan) =>
    h(
      "div",
      { class: "card" },
      h("h2", { class: "card-head" }, h("span", null, entityLink(plan.id), " ", plan.title), badge(plan.verdict)),
      standing(plan, lines),
    );
  return [
    pageHead("Test plans", "Each plan is judged by its own tests, in its own configurations and on its own rigs."),
    paged(plans, (some) => some.map(card), { name: "plans", size: 10, empty: "The model has no test plan." }),
  ];
}

/**
 * For a plan's own page.
 * @param {Context} context
 * @param {string} id
 */
export async function planStanding({ store }, id) {
  const plan = (await store.part("plans")).find((it) => it.id === id);
  return (
    plan &&
    section(["Standing ", badge(plan.verdict)], h("div", { class: "card" }, standing(plan, await store.lines())))
  );
}

/**
 * @param {Plan} plan
 * @param {Map<string, Line>} lines
 */
const standing = (plan, lines) => [
  h(
    "div",
    { class: "halves" },
    facts([
      ["Lifecycle", plan.status],
      ["Scope", plan.scope],
      ["Configurations", entityLinks(plan.configurations, lines)],
      ["Rigs", entityLinks(plan.runsOn, lines)],
      ["Demonstrates", entityLinks(plan.demonstrates, lines)],
    ]),
    h("div", null, h("h3", { class: "minor" }, "Requirements covered"), coverageFacts(plan.coverage)),
  ),
  table(
    plan.effectiveTestCases,
    [
      { label: "Test case", class: "key", cell: (it) => entityLink(it.id) },
      {
        label: "Title",
        class: "wide",
        cell: (it) => [
          lines.get(it.id)?.title,
          chips([it.via === "selection" && "selected", it.escaping && "in none of the plan's configurations"]),
        ],
      },
      { label: "Verifies", class: "key", cell: (it) => entityLinks(lines.get(it.id)?.up) },
      { label: "Outcome", class: "tight", cell: (it) => badge(plan.outcomes[it.id]) },
    ],
    { name: plan.id, empty: "The plan has no test case." },
  ),
];
