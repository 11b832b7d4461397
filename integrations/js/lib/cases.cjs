"use strict";
// Makes cases of a file's tree of tests.

const { warn } = require("./console.cjs");
const { sourcePath, workspacePath } = require("./paths.cjs");
const { declaredIn, idsInName, propertiesOf, withoutTags } = require("./properties.cjs");

/**
 * @typedef {import("./file-run.cjs").Test} Test
 * @typedef {import("./junit.cjs").Case} Case
 * @typedef {{ classname: string, facts: import("./properties.cjs").Facts, skip?: string }} Scope What a test inherits.
 */

/** The failures that are of the test's own code. Others, such as those of hooks and timeouts, are errors. */
const OWN_FAILURES = ["testCodeFailure", "uncaughtException", "unhandledRejection", "expectedFailure"];

class Cases {
  /** @type {Case[]} */
  list = [];
  /** @type {Set<string>} Ids that were declared where they reach no case. */
  strayIds = new Set();
  /** @type {Map<string, number>} How often each key was wanted. */
  #keys = new Map();
  #file;
  #label;

  /** @param {string} file */
  constructor(file) {
    this.#file = file;
    this.#label = workspacePath(file);
  }

  /** @param {number} [start] */
  showsFailure(start = 0) {
    return this.list.slice(start).some(hasFailed);
  }

  /**
   * @param {Test} test
   * @param {Scope} scope
   */
  addTest(test, scope) {
    const declared = declaredIn(test.diagnostics, `${this.#label}: ${test.name}`);
    const { end } = test;
    if (test.children.length > 0 || (end?.isSuite && !end.skip)) return this.#addParent(test, declared, scope);
    if (!end) return;

    const ids = new Set([...declared.ids, ...idsInName(test.name)]);
    if (ids.size > 1) warn(`${this.#label}: [RR-E101] "${test.name}" names ${[...ids].join(" and ")}; split the test`);
    const facts = { ...scope.facts, ...declared.facts };
    this.list.push({
      classname: scope.classname,
      name: this.#distinct(scope.classname, test.name),
      line: end.line,
      seconds: end.seconds,
      properties: propertiesOf({ ...declared, facts }, sourcePath(end.file ?? this.#file)),
      outcome: outcomeOf(end, scope.skip),
    });
  }

  /**
   * Adds a result that is about the whole file.
   * @param {"rr.scope" | "rr.synthetic"} marker
   * @param {Scope} scope
   * @param {string} name
   * @param {import("./junit.cjs").Outcome} [outcome]
   */
  addWhole(marker, { classname, facts }, name, outcome) {
    const properties = propertiesOf({ ids: [], facts, measurements: [] }, sourcePath(this.#file));
    properties.push([marker, marker === "rr.scope" ? "target" : "true"]);
    this.list.push({ classname, name, properties, outcome });
  }

  /**
   * Adds an error that taints all cases of the file.
   * @param {Scope} scope
   * @param {string} name
   * @param {import("./events.cjs").Detail} detail
   */
  addError(scope, name, { message, text }) {
    this.addWhole("rr.scope", scope, name, { element: "error", message, text });
  }

  /**
   * Warns of what was declared outside any case.
   * @param {import("./properties.cjs").Declared} declared
   * @param {string} where
   */
  addStray({ ids, facts, measurements }, where) {
    for (const id of ids) this.strayIds.add(id);
    const lost = [...ids, ...Object.keys(facts), ...measurements.map(([name]) => name)];
    if (lost.length > 0) warn(`${this.#label}: ${lost.join(", ")} ${where} reaches no case; declare it in each test`);
  }

  /**
   * @param {Test} test
   * @param {import("./properties.cjs").Declared} declared
   * @param {Scope} outer
   */
  #addParent({ name, children, end }, declared, outer) {
    // What a `describe` declares may come from its `before` or `after`, which speak for no test.
    const [inherited, lost] = end?.isSuite ? [{}, declared.facts] : [declared.facts, {}];
    const facts = { ...outer.facts, ...inherited };
    const scope = { classname: `${outer.classname} > ${name}`, facts, skip: end?.skip ?? outer.skip };
    const start = this.list.length;
    for (const child of children) this.addTest(child, scope);

    // A `beforeEach` tags a parent along with its subtests, which loses nothing.
    const below = this.list.slice(start);
    const own = [...new Set([...declared.ids, ...idsInName(name)])];
    this.addStray({ ...declared, ids: absentFrom(below, own), facts: lost }, `on the parent "${name}"`);
    if (!end?.failure) return;
    const failed = below.filter(hasFailed);
    if (end.failure.type !== "subtestsFailed" || failed.length === 0) this.addError(scope, "<hooks>", end.failure);

    // Otherwise other tests could verify the requirement alone, although a test that names it has failed.
    const ids = absentFrom(failed, own);
    if (ids.length === 0) return;
    const properties = propertiesOf({ ids, facts, measurements: [] }, sourcePath(end.file ?? this.#file));
    const outcome = { element: /** @type {const} */ ("failure"), ...end.failure };
    this.list.push({ classname: scope.classname, name: "<parent>", line: end.line, properties, outcome });
  }

  /**
   * Numbers namesakes, which would otherwise be read as attempts of one test.
   * @param {string} classname
   * @param {string} name
   * @returns {string}
   */
  #distinct(classname, name) {
    const key = `${classname}::${withoutTags(name)}`;
    const count = (this.#keys.get(key) ?? 0) + 1;
    this.#keys.set(key, count);
    if (count === 1) return name;
    warn(`${this.#label}: several tests are ${key}; one is reported with " [${count}]", so rename it`);
    return this.#distinct(classname, `${name} [${count}]`);
  }
}

/** @param {Case} result */
function hasFailed({ outcome }) {
  return outcome?.element === "failure" || outcome?.element === "error";
}

/**
 * The ids that none of the cases carries.
 * @param {Case[]} cases
 * @param {string[]} ids
 */
function absentFrom(cases, ids) {
  const carries = (/** @type {Case} */ { properties }, /** @type {string} */ id) =>
    properties.some(([name, value]) => name === "requirement" && value === id);
  return ids.filter((id) => !cases.some((it) => carries(it, id)));
}

/**
 * @param {import("./events.cjs").End} end
 * @param {string} [outerSkip]
 * @returns {import("./junit.cjs").Outcome | undefined}
 */
function outcomeOf({ failure, skip, isRetry }, outerSkip) {
  const skipped = skip ?? outerSkip;
  if (failure) return { element: OWN_FAILURES.includes(failure.type) ? "failure" : "error", ...failure };
  if (skipped) return { element: "skipped", message: skipped };
  return isRetry ? { element: "flakyFailure", message: "it did not pass in an earlier attempt" } : undefined;
}

module.exports = { Cases };
