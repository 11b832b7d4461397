"use strict";
// Bazel offers this file by itself, so it requires nothing.

/** @type {WeakMap<object, string>} */
const declared = new WeakMap();

/**
 * Records that the running test verifies a requirement.
 * @param {{ diagnostic(message: string): void }} t
 * @param {string} id
 * @param {string} [level]
 */
function verifies(t, id, level = "") {
  if (typeof t !== "object" || t === null || !("diagnostic" in t || "name" in t)) {
    throw new TypeError('verifies needs the context of a test first: test("name", (t) => { verifies(t, id); })');
  }
  if (Array.isArray(id) && id.length > 1) throw severalIds(id);
  if (typeof id !== "string" || !/^[^\s,]+$/.test(id)) {
    throw new Error(`[RR-E104] ${JSON.stringify(id)} is no id: give one string, with no comma or whitespace`);
  }
  if (typeof level !== "string") throw new TypeError('the level given to verifies must be a string, such as "sil"');
  const earlier = declared.get(t) ?? id;
  if (earlier !== id) throw severalIds([earlier, id]);
  // Hooks of a file or a `describe` may share a context, and what they declare only draws a warning.
  const isShared = Reflect.get(t, "name") === "<root>" || t.constructor?.name === "SuiteContext";
  if (!isShared) declared.set(t, id);

  // In Node.js 20, a `describe` and its hooks get a context with no diagnostics.
  if (typeof t.diagnostic !== "function") {
    process.emitWarning(`${id} is declared outside a test and reaches no case; call verifies in each test`);
    return;
  }
  t.diagnostic(`rr.requirement=${id}`);
  if (level) t.diagnostic(`rr.level=${level}`);
}

/** @param {string[]} ids */
function severalIds(ids) {
  return new Error(`[RR-E101] a test verifies one requirement, but this one names ${ids.join(" and ")}; split it`);
}

// @ts-expect-error: tsc allows only one of these forms. Users' types come from verifies.d.cts.
module.exports = verifies;
// @ts-expect-error: Node needs this very form to offer the name to `import`.
module.exports.verifies = verifies;
