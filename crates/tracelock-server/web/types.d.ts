// What the server's JSON API answers.

export type Fields = Record<string, any>;

export interface Conflict {
  code: string;
  message: string;
  fix?: string;
  place?: string;
  case?: string;
  entities?: string[];
  owner?: string;
}

export interface State {
  revision: number | string;
  author: string | null;
  problem: { error: string; conflicts?: Conflict[] } | null;
  lock: string | null;
  worksheets: string[];
  git: boolean;
  assistants: boolean;
}

export interface FieldForm {
  key: string;
  label: string;
  input: "text" | "long" | "choice" | "list" | "links" | "claims" | "notes" | "mapping" | "rows" | "flag";
  required?: boolean;
  options?: string[];
  kinds?: string[];
  many?: boolean;
}

export interface Form {
  kind: string;
  noun: string;
  format: "yaml" | "markdown";
  creatable: boolean;
  next_id: string | null;
  files: string[];
  file: string;
  template: Fields;
  fields: FieldForm[];
}

export interface Entity {
  id: string;
  kind: string;
  format: "yaml" | "markdown" | "read-only";
  file: string;
  version: string;
  fields: Fields;
}

export type Change = { action: string } & Record<string, unknown>;

export interface Outcome {
  diff: string;
  files: string[];
  notices: Conflict[];
  revision: State["revision"];
}

/** An input: `read` gives its value, or undefined if it is empty. */
export interface Control {
  element: HTMLElement;
  read(): any;
}

export type FieldValue = string | string[] | null;

export interface EntityChange {
  id: string;
  kind: string;
  change: "added" | "removed" | "modified";
  title: string;
  fields: Record<string, { old: FieldValue; new: FieldValue }>;
}

export interface Versions {
  branch: string | null;
  head: string | null;
  pending: { path: string; status: string }[];
  changes: EntityChange[];
  baselines: { name: string; commit: string; date: string; message: string }[];
}

export interface Commit {
  commit: string;
  author: string;
  date: string;
  subject: string;
  changes?: EntityChange[];
}

export interface Contested {
  counts_toward?: string[];
  proposed?: string;
  reason?: string;
  proposed_by?: string;
  owner?: string;
}

export interface Group extends Contested {
  target: string;
  group: string;
  cases: (Contested & { path: string })[];
}

export interface Workflow {
  name: string;
  title: string;
  description: string;
  needs_llm: boolean;
  takes: ("entity" | "question" | "worksheet")[];
  kinds: string[];
}

export interface Assistants {
  provider: { protocol: string; model: string; endpoint: string } | null;
  setup: string;
  workflows: Workflow[];
}

export interface Proposal {
  entity?: string;
  title: string;
  detail: string;
  severity: "high" | "medium" | "low";
  note?: { kind: string; text: string };
  edit?: Fields;
  create?: { kind: string; fields: Fields };
  assign?: { case: string; owner: string; reason: string };
}
