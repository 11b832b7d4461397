import type { Child } from "./dom.js";
import type { Case, Detail, Line, Overview } from "./parts.js";
import type { Store } from "./store.js";

/** What the editor adds to the shared views. */
export interface Slots {
  /** Called once. */
  header?(): Child;
  entityActions?(line: Line, detail: Detail): Child;
  entitySections?(line: Line, detail: Detail): Child;
  noteActions?(line: Line, note: NonNullable<Detail["notes"]>[number], position: number): Child;
  listActions?(kind: string): Child;
  caseActions?(testCase: Case): Child;
  sourceHref?(path: string, line: number): string | undefined;
}

/** What a view is given. In `#/entity/REQ-1?q=x` the argument is `REQ-1`. */
export interface Context {
  store: Store;
  slots: Slots;
  overview: Overview;
  argument: string;
  query: URLSearchParams;
  /** Keeps a filter in the address, without rendering again. An empty value removes it. */
  setQuery(name: string, value: string): void;
  /** The view is a chapter of the printed report. */
  printing?: boolean;
}

/** Its `h1` names the page. */
export type View = (context: Context) => Child | Promise<Child>;

/** An entry of the navigation. Entries of one group are listed together. */
export interface Destination {
  route: string;
  label: string;
  group: string;
  shown?(overview: Overview): boolean;
  count?(overview: Overview): number;
}
