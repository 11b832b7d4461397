import { annotationsView } from "./annotations.js";
import { casesView, caseView } from "./cases.js";
import { entityView } from "./entity.js";
import { entitiesView, requirementsView } from "./entity-list.js";
import { gapsView } from "./gaps.js";
import { inputsView } from "./inputs.js";
import { matrixView } from "./matrix.js";
import { overviewView } from "./overview.js";
import { plansView } from "./plans.js";
import { risksView } from "./risks.js";
import { safetyView } from "./safety.js";
import { coverageView, unitTestsView } from "./score.js";
import { gateView } from "./shortfalls.js";
import { sourcesView } from "./sources.js";

/** @import { Overview } from "./parts.js" */
/** @import { Destination, View } from "./types.js" */

/** @type {Record<string, View>} */
export const routes = {
  overview: overviewView,
  gate: gateView,
  gaps: gapsView,
  requirements: requirementsView,
  entities: entitiesView,
  entity: entityView,
  risks: risksView,
  safety: safetyView,
  sources: sourcesView,
  cases: casesView,
  case: caseView,
  matrix: matrixView,
  plans: plansView,
  "unit-tests": unitTestsView,
  coverage: coverageView,
  annotations: annotationsView,
  inputs: inputsView,
};

/** @param {string} view */
const ifHeld = (view) => (/** @type {Overview} */ overview) => overview.views.includes(view);

/** @param {Overview} overview */
const hasGateFindings = (overview) =>
  [overview.obstacles.length, overview.deferred, overview.out_of_scope, overview.warnings].some(Boolean) ||
  overview.waivers + overview.accepted > 0;

/** @type {Destination[]} */
export const navigation = [
  { group: "", route: "overview", label: "Overview" },
  { group: "", route: "gate", label: "Gate", shown: hasGateFindings },
  { group: "", route: "gaps", label: "Gaps", shown: (it) => it.summary.gaps > 0, count: (it) => it.summary.gaps },
  { group: "Model", route: "requirements", label: "Requirements", count: (it) => it.summary.requirements },
  { group: "Model", route: "risks", label: "Risks", shown: ifHeld("risks"), count: (it) => it.summary.risks },
  { group: "Model", route: "safety", label: "Safety case", shown: ifHeld("safety") },
  { group: "Model", route: "sources", label: "Source documents", shown: ifHeld("sources") },
  { group: "Model", route: "entities", label: "All entities" },
  {
    group: "Evidence",
    route: "cases",
    label: "Cases",
    shown: (it) => it.summary.test_cases > 0,
    count: (it) => it.summary.test_cases,
  },
  { group: "Evidence", route: "matrix", label: "Matrix", shown: (it) => it.configurations.length > 0 },
  { group: "Evidence", route: "plans", label: "Test plans", shown: ifHeld("plans") },
  { group: "Evidence", route: "unit-tests", label: "Unit tests", shown: ifHeld("unit-tests") },
  { group: "Evidence", route: "coverage", label: "Test case coverage", shown: ifHeld("coverage") },
  { group: "Evidence", route: "annotations", label: "Annotations", shown: ifHeld("annotations") },
  { group: "Evidence", route: "inputs", label: "What was read" },
];
