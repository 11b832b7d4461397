import { h } from "./dom.js";
import { badge, chips, entityLinks, notice, paged, pageHead, section } from "./widgets.js";
import { number, sentence } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Line, SafetyNode } from "./parts.js" */
/** @import { Context } from "./types.js" */

/** @type {["assumptions" | "arguments" | "requirements" | "testCases" | "other", string][]} */
const ROLES = [
  ["assumptions", "Assumption"],
  ["arguments", "Argument"],
  ["requirements", "Requirement"],
  ["testCases", "Test case"],
  ["other", "Evidence"],
];

/** @param {Context} context */
export async function safetyView({ store }) {
  const [{ goals, verdictsUnknown }, lines] = await Promise.all([store.part("safety"), store.lines()]);
  return [
    pageHead("Safety case", "From each goal, through its arguments and requirements, down to the tests."),
    verdictsUnknown && notice("warn", "No results were read, so nothing here is proven."),
    paged(goals, (some) => some.map((goal) => card(goal, lines)), {
      name: "goals",
      size: 10,
      empty: "The model has no goal.",
    }),
  ];
}

/**
 * For a goal's own page.
 * @param {Context} context
 * @param {string} id
 */
export async function goalTree({ store }, id) {
  const goal = (await store.part("safety")).goals.find((it) => it.id === id);
  return goal && section("Safety case", card(goal, await store.lines()));
}

/**
 * @param {SafetyNode} goal
 * @param {Map<string, Line>} lines
 */
function card(goal, lines) {
  const counts = Object.entries(goal.completeness ?? {}).filter(([, count]) => count);
  return h(
    "div",
    { class: "card" },
    h(
      "h2",
      { class: "card-head" },
      h("span", null, entityLinks([goal.id], lines), " ", goal.title),
      badge(goal.verdict),
    ),
    h("p", { class: "muted" }, counts.map(([status, count]) => `${number(count)} ${status}`).join(" · ")),
    branches(goal, lines),
  );
}

/**
 * @param {SafetyNode} parent
 * @param {Map<string, Line>} lines
 * @returns {Child}
 */
function branches(parent, lines) {
  const below = ROLES.flatMap(([key, role]) => (parent[key] ?? []).map((node) => ({ node, role })));
  /** @param {(typeof below)[number]} branch */
  const item = ({ node, role }) =>
    h(
      "li",
      null,
      h(
        "div",
        null,
        h("small", null, node.argumentType ? sentence(node.argumentType) : role),
        " ",
        h(
          "span",
          null,
          entityLinks([node.id], lines),
          " ",
          node.title,
          " ",
          badge(node.verdict ?? node.status),
          chips([node.repeated && "expanded elsewhere"]),
        ),
      ),
      branches(node, lines),
    );
  return below.length > 0 && paged(below, (some) => h("ul", { class: "tree" }, some.map(item)), { size: 25 });
}
