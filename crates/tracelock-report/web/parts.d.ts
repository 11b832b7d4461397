// The parts of the page's data, as `src/page` writes them.

export interface Parts {
  overview: Overview;
  index: Line[];
  texts: string[];
  shortfalls: Shortfalls;
  gaps: Gap[];
  inputs: Inputs;
  matrix: Matrix;
  plans: Plan[];
  risks: Risks;
  safety: { goals: SafetyNode[]; verdictsUnknown?: boolean };
  sources: Source[];
  coverage: CoverageLock[];
  specifications: Record<string, Specification>;
  annotations: Annotation[];
  [entities: `entities-${number}`]: Detail[];
  [cases: `cases-${number}`]: Case[];
}

export interface Overview {
  title: string;
  project: Record<string, unknown>;
  tool_version: string;
  source_url?: string;
  passed: boolean;
  in_scope: number;
  verified: number;
  deferred: number;
  waivers: number;
  accepted: number;
  unlocked_texts: number;
  as_of?: string;
  out_of_scope: number;
  scope?: string;
  lane?: string;
  unlocked?: boolean;
  obstacles: { kind: string; code?: string; meaning: string; count: number; first: Shortfall[] }[];
  warnings: number;
  summary: Record<string, number>;
  locks: string[];
  builds: string[];
  dates: string[];
  configurations: string[];
  views: string[];
  entities_in_a_part: number;
  cases_in_a_part: number;
}

export interface Shortfall {
  kind: string;
  code: string | null;
  entities: string[];
  case: string | null;
  place: string | null;
  cause: string;
  next_step: string;
}

export interface Shortfalls {
  shortfalls: Shortfall[];
  accepted: Shortfall[];
  waivers: {
    id: string;
    requirement: string;
    state: string;
    cases?: string[];
    rationale: string;
    approver: string;
    expires?: string;
    build?: string;
  }[];
  deferred: { entity: string; reason: string }[];
  out_of_scope: string[];
  warnings: Finding[];
}

export interface Finding {
  severity: string;
  code: string;
  message: string;
  entity: string;
  file: string;
  line: number;
  fix: string;
  case?: string;
}

export interface Gap {
  kind: string;
  entity: string;
  message: string;
  route: string;
  demanded_level?: string;
  provided_level?: string;
  lane_hint?: string;
}

export interface Line {
  id: string;
  kind: string;
  title: string;
  status?: string;
  lifecycle?: string;
  out_of_scope?: boolean;
  owner?: string;
  tags?: string[];
  level?: string;
  passed?: number;
  members?: number;
  suspect?: boolean;
  open_notes?: number;
  up?: string[];
  verdicts?: Record<string, string>;
}

export interface Detail {
  id: string;
  fields: [string, string][];
  custom?: Record<string, unknown>;
  modules?: string[];
  file: string;
  line: number;
  basis?: string;
  provided_level?: string;
  links?: Link[];
  referrers?: Link[];
  members?: Member[];
  members_in?: Record<string, Member[]>;
  picks?: number[];
  notes?: { id: string; kind: string; text: string; open: boolean }[];
  annotations?: Annotation[];
  quotes?: [string, string][];
}

export interface Link {
  relation: string;
  meaning: string;
  id: string;
}

export interface Member {
  case?: number;
  name?: string;
  state: string;
  level: string;
  via: string;
  selector?: string;
  test?: string;
  rig?: string;
  marks?: string[];
  taint?: string;
}

export interface Case {
  target: string;
  path: string;
  status: string;
  owners?: string[];
  via?: string;
  declared?: string[];
  quarantine?: string;
  disputed?: string[];
  message?: string;
  file?: string;
  line?: number;
  report: number;
  marks?: string[];
  builds?: string[];
  tests?: string[];
  given?: string;
  when?: string;
  then?: string;
  test_spec?: string;
  results?: Result[];
}

export interface Result {
  status: string;
  flaky?: boolean;
  reason?: string;
  message?: string;
  configuration?: string;
  environment?: string;
  unit?: string;
  build?: Record<string, string>;
  measurements?: Measurement[];
  provenance?: Provenance;
}

export interface Measurement {
  name: string;
  value: string;
  limit: { op: string; value: string } | null;
  margin: string | null;
  within_limit: boolean | null;
}

export interface Provenance {
  operator: string | null;
  tool: string | null;
  started_at: string | null;
  finished_at: string | null;
  unit_of: string | null;
  lot: string | null;
  artefacts: { uri: string; hash: string }[];
}

export interface Annotation {
  ids: string[];
  relation: string;
  path: string;
  line: number;
  text?: string;
  symbol?: string;
}

export interface Inputs {
  text: string;
  model_files: string[];
  passed_over: string[];
  result_files: {
    path: string;
    format: string;
    date?: string;
    feed?: string;
    stored?: boolean;
    expired?: boolean;
    remarks?: string[];
  }[];
  counts: {
    losses: { target: string; message: string }[];
    feeds?: { name: string; lane: string | null; files: number; problems: string[] }[];
  };
  policy: Record<string, unknown>;
  attribution: {
    mode: string;
    lock: string | null;
    coverage_locks?: string[];
    targets: Record<
      string,
      { cases: number; owned: number; quarantined: number; ran: boolean; tainted?: string; in_lane?: boolean }
    >;
    quarantined: { case: string; code: string; entities: string[]; detail: string }[];
  };
  levels: { name: string; rank: number | null }[];
}

export interface Coverage {
  applicable: number;
  covered: number;
  linked: number;
  passing: number;
  pct: number | null;
}

export interface Matrix {
  columns: string[];
  coverage: { overall: Coverage; perConfig: Record<string, Coverage> };
  gaps: { action: string; configurations: string[]; requirement: string }[];
  hasResults: boolean;
  note?: string;
  rows: { id: string; cells?: Record<string, string>; state?: string }[];
}

export interface Plan {
  id: string;
  title: string;
  verdict: string;
  status: string;
  scope: string | null;
  configurations: string[];
  runsOn?: string[];
  coverage: Record<string, Coverage>;
  demonstrates: string[];
  inScopeRequirements: string[];
  effectiveTestCases: { id: string; via: string; escaping: boolean }[];
  outcomes: Record<string, string>;
}

export interface Estimate {
  severity: string | null;
  likelihood: string | null;
  score: number | null;
}

export interface Risks {
  severities: string[];
  likelihoods: string[];
  high_severities: string[];
  acceptable_score: number | null;
  risks: { id: string; before: Estimate; after: Estimate; mitigations: string[] }[];
}

export interface SafetyNode {
  id: string;
  title: string;
  status?: string;
  verdict?: string;
  argumentType?: string;
  repeated?: boolean;
  completeness?: Record<string, number>;
  arguments?: SafetyNode[];
  assumptions?: SafetyNode[];
  requirements?: SafetyNode[];
  testCases?: SafetyNode[];
  other?: SafetyNode[];
}

export interface Source {
  id: string;
  uri: string;
  format: string;
  sha256?: string;
  units: Unit[];
}

export interface Unit {
  location: string;
  text: string;
  claims: string[];
  status: string;
  verified: boolean;
  keyword?: string;
  also_quoted_by?: string[];
}

export interface CoverageLock {
  lock: string;
  requirements: string[];
  drift: { sign: string; requirement: string; uid: string | null; what: string }[];
}

export interface Specification {
  title?: string;
  goal: string;
  focus?: string;
  steps: { title?: string; precondition?: string; action: string; expected: string }[];
}
