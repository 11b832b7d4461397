import { h, isPresent, joined } from "./dom.js";
import { number } from "./words.js";

export { paged, table } from "./table.js";

/** @import { Child } from "./dom.js" */
/** @import { Line } from "./parts.js" */
/** @import { Context } from "./types.js" */

/** Worst first. A status that is not listed is never shown as good. */
const TONES = [
  {
    tone: "bad",
    glyph: "✕",
    of: [
      "invalid",
      "quarantined",
      "failed",
      "fail",
      "failing",
      "error",
      "tainted",
      "out of limit",
      "uncovered",
      "unresolved",
    ],
  },
  {
    tone: "warn",
    glyph: "!",
    of: ["incomplete", "missing", "moved", "open", "gap", "warning", "suspect", "drifted", "undeveloped"].concat(["expired", "other-build", "reworded", "outgrown"]),
  },
  {
    tone: "warn",
    glyph: "◐",
    of: ["under-verified", "partial", "stale", "skipped", "waived", "in-force", "covered", "planned", "accounted"],
  },
  { tone: "none", glyph: "○", of: [] },
  {
    tone: "good",
    glyph: "✓",
    of: ["verified", "validated", "mitigated", "passed", "pass", "passing", "supported", "within limit"],
  },
];
const RANKS = new Map(TONES.flatMap(({ of }, rank) => of.map((status) => [status, rank])));

/**
 * Sorts statuses, the worst first.
 * @param {string | undefined} status
 */
export const rank = (status) => RANKS.get(status?.toLowerCase() ?? "") ?? 3;

/** @param {string | undefined} status */
export const toneOf = (status) => TONES[rank(status)].tone;

/** @param {string | undefined} status */
export const glyph = (status) => h("span", { class: "glyph", "aria-hidden": true }, TONES[rank(status)].glyph);

/**
 * A verdict, state or outcome: a glyph and a word, so that colour is never needed.
 * @param {string | undefined} status
 * @param {string} [word]
 */
export const badge = (status, word = status) =>
  status ? h("span", { class: `badge ${toneOf(status)}` }, glyph(status), word) : null;

/** @param {(string | false | undefined)[] | undefined} words */
export const chips = (words) => [...new Set(words)].map((word) => word && [" ", h("span", { class: "chip" }, word)]);

/**
 * @param {string} route
 * @param {string} [argument]
 * @param {Record<string, string>} [query]
 */
export function href(route, argument, query) {
  const search = String(new URLSearchParams(query));
  return `#/${route}${argument ? `/${encodeURIComponent(argument)}` : ""}${search && `?${search}`}`;
}

/** @param {string} id */
export const entityLink = (id) => h("a", { class: "id", href: href("entity", id) }, id);

/**
 * @param {string[] | undefined} ids
 * @param {Map<string, Line>} [lines] if given, an id that is not among them is no link
 */
export const entityLinks = (ids, lines) =>
  joined((ids ?? []).map((id) => (!lines || lines.has(id) ? entityLink(id) : h("span", { class: "id" }, id))));

/**
 * An entity's id, title and verdict.
 * @param {string} id
 * @param {Map<string, Line>} lines
 */
export function entityLine(id, lines) {
  const line = lines.get(id);
  return h("span", { class: "entity-line" }, entityLinks([id], lines), " ", line?.title, " ", badge(line?.status));
}

/**
 * @param {string} key
 * @param {string} [text]
 */
export const caseLink = (key, text = key) => h("a", { class: "case", href: href("case", key) }, text);

/**
 * A place in a file: a link if there is somewhere to go, else text that can be copied.
 * @param {Pick<Context, "slots" | "overview">} context
 * @param {string | undefined} path
 * @param {number} [line]
 */
export function sourceLink({ slots, overview }, path, line = 0) {
  if (!path) return null;
  const text = line ? `${path}:${line}` : path;
  const isInProject = !/^(…|\.\.\/|\/)/.test(path);
  const address = isInProject && (slots.sourceHref?.(path, line) ?? sourceUrl(overview.source_url, path, line));
  if (address) return h("a", { class: "source", href: address, rel: "noreferrer" }, text);
  return h("span", { class: "source" }, text, copyButton(text));
}

/**
 * @param {string | undefined} template
 * @param {string} path
 * @param {number} line
 */
function sourceUrl(template, path, line) {
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  const address = template?.replaceAll("{path}", encoded).replaceAll("{line}", String(line || 1));
  const base = "file:///";
  return (
    address && URL.canParse(address, base) && !/^(javascript|data):/.test(new URL(address, base).protocol) && address
  );
}

/** @param {string} text */
function copyButton(text) {
  const button = h("button", { type: "button", class: "copy", title: "Copy", "aria-label": `Copy ${text}` });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.classList.add("done");
      setTimeout(() => button.classList.remove("done"), 1500);
    } catch {
      // Without a clipboard, the reader can still copy a selection.
      getSelection()?.selectAllChildren(button.parentNode ?? button);
    }
  });
  return button;
}

/**
 * @param {Child} title
 * @param {Child} [lead] a line that says what the page shows
 * @param {Child} [actions]
 */
export const pageHead = (title, lead, actions) =>
  h(
    "div",
    { class: "page-head" },
    h("div", null, h("h1", null, title), lead && h("p", { class: "lead" }, lead)),
    actions && h("div", { class: "actions" }, actions),
  );

/**
 * @param {Child} title
 * @param {Child[]} content
 */
export const section = (title, ...content) => h("section", null, h("h2", null, title), content);

/**
 * Names and values. Those without a value are left out.
 * @param {[Child, Child][]} pairs
 */
export function facts(pairs) {
  const filled = pairs.filter(
    ([, value]) => isPresent(value) && value !== "" && !(Array.isArray(value) && !value.length),
  );
  if (!filled.length) return null;
  return h(
    "dl",
    { class: "facts" },
    filled.map(([name, value]) => h("div", null, h("dt", null, name), h("dd", null, value))),
  );
}

/**
 * @param {"good" | "warn" | "bad" | "none"} tone
 * @param {Child[]} content
 */
export const notice = (tone, ...content) => h("div", { class: `notice ${tone}` }, content);

/**
 * A bar of shares. It only illustrates numbers that stand beside it.
 * @param {[status: string, count: number][]} shares
 */
export function bar(shares) {
  const parts = shares
    .filter(([, count]) => count > 0)
    .map(([status, count]) => {
      const part = h("span", { class: toneOf(status) });
      part.style.flexGrow = String(count);
      return part;
    });
  return h("span", { class: "bar", "aria-hidden": true }, parts);
}

/**
 * @param {number} done
 * @param {number} all
 */
export const progress = (done, all) =>
  h(
    "span",
    { class: "progress" },
    bar([
      ["passed", done],
      ["", all - done],
    ]),
    `${number(done)} of ${number(all)}`,
  );

/**
 * A link to an item that has no page of its own.
 * @param {string} address
 * @param {string} name
 */
export const permalink = (address, name) =>
  h("a", { class: "permalink", href: address, title: "Link to this item", "aria-label": `Link to ${name}` }, "#");

/**
 * @param {Child} value
 * @param {Child} label
 * @param {string} [address]
 */
export const tile = (value, label, address) =>
  h(address ? "a" : "div", { class: "tile card", href: address }, h("strong", null, value), h("span", null, label));

/** @param {Child[]} items */
export const list = (items) =>
  h(
    "ul",
    { class: "plain" },
    items.map((item) => h("li", null, item)),
  );
