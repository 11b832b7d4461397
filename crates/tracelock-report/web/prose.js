import { h } from "./dom.js";

/**
 * A description. Fenced blocks, `code` and **bold** are set as such; all else stays as it was written.
 * @param {string} text
 */
export function prose(text) {
  const blocks = text.split(/^```[\w-]*\n([^]*?)\n```$/m);
  return blocks.map((block, at) => (at % 2 ? h("pre", null, block) : block.split(/\n\s*\n/).map(paragraph)));
}

/** @param {string} text */
function paragraph(text) {
  if (/^\s*\|.*\|\s*$/m.test(text)) return h("pre", null, text.trim());
  const isLaidOut = /^(\s+\S|[-*+#>]|\d+[.)] )/m.test(text.trim().replace(/\*\*/g, ""));
  return text.trim() && h("p", { class: "prose" }, inline((isLaidOut ? text : text.replaceAll("\n", " ")).trim()));
}

/** @param {string} text */
export function inline(text) {
  return text.split(/(`[^`\n]+`|(?<!\S)\*\*\w[^*\n]*\*\*)/).map((span, at) => {
    if (at % 2 === 0) return span;
    return span.startsWith("`") ? h("code", null, span.slice(1, -1)) : h("strong", null, span.slice(2, -2));
  });
}
