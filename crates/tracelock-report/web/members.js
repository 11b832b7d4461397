import { h } from "./dom.js";
import { message, results } from "./results.js";
import { caseKey } from "./store.js";
import { badge, caseLink, chips, entityLink, rank, section, sourceLink, table } from "./widgets.js";

/** @import { Case, Detail, Line, Member } from "./parts.js" */
/** @import { Context } from "./types.js" */

/**
 * The cases that an entity has and those that it expects.
 * @param {Context} context
 * @param {Line} line
 * @param {Detail} detail
 */
export async function evidence(context, line, { members = [], members_in = {}, picks = [], basis }) {
  /** @type {[string, Member[]][]} */
  const sets = Object.entries(members_in).map(([name, set]) => [`Cases in ${name}`, set]);
  if (members.length || (line.kind === "requirement" && basis === "own")) {
    sets.unshift([sets.length ? "Cases where it stands worst" : "Cases", members]);
  }
  if (line.kind === "test_case" && !members.length) {
    const picked = picks.map(async (at) => ({
      case: at,
      state: (await context.store.case(at)).status,
      level: "",
      via: "",
    }));
    sets.push(["Cases", await Promise.all(picked)]);
  }
  return Promise.all(sets.map(async ([title, set]) => section(title, await memberTable(context, set, title))));
}

/**
 * @param {Context} context
 * @param {Member[]} members
 * @param {string} name
 */
async function memberTable(context, members, name) {
  const rows = await membersWithCases(context, members);
  const { caseActions } = context.slots;
  return table(
    rows,
    [
      { label: "State", class: "tight", cell: ({ member }) => badge(member.state) },
      { label: "Case", class: "wide", cell: ({ member, found }) => describe(context, member, found) },
      members.some((it) => it.level) && { label: "Level", class: "tight", cell: ({ member }) => member.level },
      members.some((it) => it.via) && { label: "Through", class: "key", cell: ({ member }) => via(member) },
      caseActions && { label: "Actions", class: "tight", cell: ({ found }) => found && caseActions(found) },
    ],
    { name, empty: "No case counts for it." },
  );
}

/**
 * Worst first.
 * @param {Context} context
 * @param {Member[]} members
 */
export function membersWithCases({ store }, members) {
  const sorted = members.toSorted((a, b) => rank(a.state) - rank(b.state));
  return Promise.all(
    sorted.map(async (member) => ({
      member,
      found: member.case === undefined ? undefined : await store.case(member.case),
    })),
  );
}

/**
 * @param {Context} context
 * @param {Member} member
 * @param {Case} [found]
 */
function describe(context, member, found) {
  const marks = chips([...(member.marks ?? []), member.rig && `no result on ${member.rig}`, found?.quarantine]);
  if (!found) return [member.name, marks, message(member.taint)];
  return [
    caseLink(caseKey(found), found.path),
    marks,
    h("small", null, found.target, found.file && " · ", sourceLink(context, found.file, found.line)),
    member.selector && !member.test && h("small", null, "claimed as ", h("code", null, member.selector)),
    message(member.taint),
    results(found),
  ];
}

/** @param {Member} member */
const via = ({ via, test }) => (test ? entityLink(test) : via === "model" ? "claim" : via);
