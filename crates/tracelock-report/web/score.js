// S-CORE's pages: Unit Test and Test Case Coverage.

import { h } from "./dom.js";
import { filtered } from "./filters.js";
import { membersWithCases } from "./members.js";
import { prose } from "./prose.js";
import { message } from "./results.js";
import { caseKey, groupBy } from "./store.js";
import {
  badge,
  caseLink,
  chips,
  entityLine,
  entityLinks,
  facts,
  list,
  notice,
  paged,
  pageHead,
  sourceLink,
  table,
} from "./widgets.js";

/** @import { Case, CoverageLock, Specification } from "./parts.js" */
/** @import { Context } from "./types.js" */

const CARDS_ON_A_PAGE = 40;

/**
 * Given, When and Then, or the formal specification that replaces them.
 * @param {Case} testCase
 * @param {Record<string, Specification>} specifications
 */
export function behaviour({ given, when, then, test_spec: label }, specifications) {
  if (!label)
    return facts([
      ["Given", given],
      ["When", when],
      ["Then", then],
    ]);
  if (!Object.hasOwn(specifications, label)) return facts([["Specification", [label, " ", badge("missing")]]]);
  const { title, goal, focus, steps } = specifications[label];
  return [
    facts([
      ["Specification", [title, " ", h("code", { class: "muted" }, label)]],
      ["Goal", goal],
      ["Focus", focus],
    ]),
    table(
      steps.map((step, at) => ({ ...step, number: at + 1 })),
      [
        { label: "Step", cell: (it) => `${it.number}. ${it.title ?? ""}` },
        { label: "Precondition", cell: (it) => it.precondition },
        { label: "Action", cell: (it) => it.action },
        { label: "Expected", cell: (it) => it.expected },
      ],
    ),
  ];
}

/** @param {Context} context */
export async function unitTestsView(context) {
  const { store } = context;
  const [cases, lines, specifications] = await Promise.all([
    store.allCases(),
    store.lines(),
    store.part("specifications"),
  ]);
  /** @param {Case} it */
  const card = (it) =>
    h(
      "div",
      { class: "card" },
      h(
        "h2",
        { class: "card-head" },
        caseLink(caseKey(it), it.path),
        badge(it.quarantine ? "quarantined" : it.marks?.includes("tainted") ? "tainted" : it.status),
      ),
      facts([
        [
          "Traces to",
          it.owners
            ? list(it.owners.map((id) => entityLine(id, lines)))
            : ["nothing, though it names ", entityLinks(it.disputed ?? it.declared, lines)],
        ],
        ["Source", sourceLink(context, it.file, it.line)],
      ]),
      behaviour(it, specifications),
      message(it.message),
    );
  return [
    pageHead("Unit tests", "Each test that is traced to a requirement, with what it says that it tests."),
    filtered(
      context,
      cases.filter((it) => it.owners || it.declared?.length || it.disputed),
      {
        label: "Search the tests",
        text: (it) => [caseKey(it), it.owners, it.given, it.when, it.then, it.test_spec],
        facets: [{ name: "status", label: "Result", of: (it) => it.status }],
        render: (rows) =>
          paged(rows, (some) => some.map(card), {
            name: "unit tests",
            size: CARDS_ON_A_PAGE,
            empty: "No test is traced.",
          }),
      },
    ),
  ];
}

/** @param {Context} context */
export async function coverageView(context) {
  const { store } = context;
  const [locks, lines, specifications] = await Promise.all([
    store.part("coverage"),
    store.lines(),
    store.part("specifications"),
  ]);
  const rows = (await Promise.all(locks.map((lock) => coverageRows(context, lock)))).flat();
  /** @param {(typeof rows)[number]} row */
  const card = ({ id, lock, drift, description, members }) =>
    h(
      "div",
      { class: "card" },
      h(
        "h2",
        { class: "card-head" },
        h("span", null, entityLinks([id], lines), " ", badge(lines.get(id)?.status)),
        drift.length ? badge("drifted", "differs from the lock") : badge("passed", "as locked"),
      ),
      prose(description ?? lines.get(id)?.title ?? ""),
      h("p", null, h("small", null, "Lock: "), sourceLink(context, lock)),
      drift.length > 0 &&
        notice("warn", list(drift.map((it) => [h("code", null, it.sign, " ", it.uid), " ", it.what]))),
      !members.length && h("p", { class: "empty" }, "No test covers it."),
      members.map(({ member, found }) =>
        h(
          "div",
          { class: "result" },
          h(
            "div",
            null,
            badge(member.state),
            " ",
            found ? caseLink(caseKey(found), found.path) : member.name,
            chips(member.marks),
          ),
          found && behaviour(found, specifications),
        ),
      ),
    );
  return [
    pageHead(
      "Test case coverage",
      "The tests that cover each requirement, and whether they are those that the coverage lock states.",
    ),
    filtered(context, rows, {
      label: "Search the requirements",
      text: (it) => [it.id, it.description, it.members.map(({ member, found }) => found?.path ?? member.name)],
      facets: [
        { name: "status", label: "Verdict", of: (it) => lines.get(it.id)?.status },
        { name: "drift", label: "Drift", of: (it) => (it.drift.length ? "differs from the lock" : "as locked") },
        { name: "lock", label: "Lock", of: (it) => it.lock },
      ],
      render: (rows) =>
        paged(rows, (some) => some.map(card), {
          name: "coverage",
          size: CARDS_ON_A_PAGE,
          empty: "No coverage lock was read.",
        }),
    }),
  ];
}

/**
 * @param {Context} context
 * @param {CoverageLock} coverage
 */
function coverageRows(context, { lock, requirements, drift }) {
  const drifts = groupBy(drift, (it) => [it.requirement]);
  const rows = [...new Set([...requirements, ...drifts.keys()])].map(async (id) => {
    const detail = await context.store.detail(id);
    const description = detail?.fields.find(([field]) => field === "description")?.[1];
    return {
      id,
      lock,
      description,
      drift: drifts.get(id) ?? [],
      members: await membersWithCases(context, detail?.members ?? []),
    };
  });
  return Promise.all(rows);
}
