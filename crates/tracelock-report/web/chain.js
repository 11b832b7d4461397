import { h } from "./dom.js";
import { entityLine, paged, section } from "./widgets.js";
import { kindName } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Line } from "./parts.js" */
/** @import { Context } from "./types.js" */

/** Once a tree has this many entries, further branches are drawn when they are opened. */
const OPEN_UP_TO = 25;

/**
 * All that an entity's verdict rolls up into, and all that rolls up into it.
 * @param {Context} context
 * @param {Line} line
 */
export async function chain({ store }, line) {
  const [lines, children] = await Promise.all([store.lines(), store.children()]);
  /** @type {[string, (line: Line) => Line[]][]} */
  const directions = [
    ["Up: what it serves", (it) => [...new Set(it.up)].flatMap((id) => lines.get(id) ?? [])],
    ["Down: what serves it", (it) => children.get(it.id) ?? []],
  ];
  const trees = directions
    .filter(([, next]) => next(line).length)
    .map(([title, next]) => [h("h3", { class: "minor" }, title), tree(line, next, lines)]);
  return trees.length > 0 && section("Trace", h("div", { class: "card" }, trees));
}

/**
 * @param {Line} root
 * @param {(line: Line) => Line[]} next
 * @param {Map<string, Line>} lines
 */
function tree(root, next, lines) {
  let drawn = 0;

  /**
   * @param {Line[]} path from the root; a circle ends where it meets it
   * @returns {Child}
   */
  function branches(path) {
    const below = next(path[path.length - 1]).filter((it) => !path.includes(it));
    if (!below.length) return null;
    const draw = () => {
      drawn += below.length;
      return paged(
        below,
        (some) =>
          h(
            "ul",
            { class: "tree" },
            some.map((it) => node([...path, it])),
          ),
        { size: OPEN_UP_TO },
      );
    };
    if (path.length === 1 || drawn + below.length <= OPEN_UP_TO) return draw();
    const details = h("details", null, h("summary", null, `${below.length} more`));
    details.addEventListener("toggle", () => details.append(draw()), { once: true });
    return details;
  }

  /** @param {Line[]} path */
  function node(path) {
    const { id, kind } = path[path.length - 1];
    return h("li", null, h("div", null, h("small", null, kindName(kind)), " ", entityLine(id, lines)), branches(path));
  }

  return branches([root]);
}
