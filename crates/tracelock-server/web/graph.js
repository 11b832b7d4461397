// The trace as a drawing.

import { h } from "../../tracelock-report/web/dom.js";
import { entityLine, href, pageHead, toneOf } from "../../tracelock-report/web/widgets.js";
import { kindName, number } from "../../tracelock-report/web/words.js";
import { get } from "./api.js";
import { button, download, textInput } from "./controls.js";
import { NODE, layOut, neighbourhood } from "./graph-layout.js";
import { entityChoices } from "./inputs.js";
import { actionButton } from "./messages.js";
import { suggesting } from "./picker.js";
import { viewport } from "./viewport.js";

/** @import { Line } from "../../tracelock-report/web/parts.js" */

const MOST_NODES = 150;

/** Outlives the view, so that a change on disk does not move the drawing. */
let camera = { focus: "", x: 0, y: 0, scale: 0 };

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {Line} line @param {{x: number, y: number}} place @param {boolean} isFocus */
function node({ id, title, status, kind }, place, isFocus) {
  const label = h("div", null, h("div", null, h("b", null, id), h("span", null, status ?? kindName(kind))), h("p", null, title));
  return svg(
    "a",
    { href: href(isFocus ? "entity" : "graph", id), class: `graph-node ${toneOf(status)}`, ...(isFocus && { "aria-current": "true" }) },
    svg("title", {}, `${id}: ${title} ${status ? `(${status})` : ""}`),
    svg("rect", { ...place, ...NODE, rx: 8 }),
    svg("foreignObject", { ...place, ...NODE }, label),
  );
}

/** @param {ReturnType<typeof layOut>["edges"][number]} edge */
function arrow({ from, to }) {
  const [x1, y1, x2, y2] = [from.x, from.y + NODE.height / 2, to.x + NODE.width + 2, to.y + NODE.height / 2];
  return svg("path", { class: "graph-edge", d: `M${x1} ${y1}C${x1 - 30} ${y1} ${x2 + 35} ${y2} ${x2} ${y2}m6 -4l-6 4l6 4` });
}

/** @type {import("../../tracelock-report/web/types.js").View} */
export async function graphView({ store, argument }) {
  const [lines, children] = await Promise.all([store.lines(), store.children()]);
  const linked = [...lines.values()].filter((it) => it.up || it.status || children.has(it.id));
  const isLarge = linked.length > MOST_NODES;
  const focus = lines.has(argument) ? argument : isLarge ? linked[0].id : "";
  const all = focus ? neighbourhood(focus, lines, children) : linked;
  const layout = layOut(all.slice(0, MOST_NODES));
  const nodes = [...layout.places].sort(([, a], [, b]) => a.x - b.x || a.y - b.y).map(([line, place]) => node(line, place, line.id === focus));
  const drawing = svg("g", {}, ...layout.edges.map(arrow), ...nodes);
  const frame = svg("svg", { class: "graph", tabindex: 0, role: "group", "aria-label": "Trace graph" }, drawing);
  if (camera.focus !== focus) camera = { focus, x: 0, y: 0, scale: 0 };
  const { zoomIn, zoomOut, fit } = viewport(frame, drawing, layout, camera);

  const search = textInput("", { "aria-label": "Focus on an entity", placeholder: "Focus on an entity" });
  const lead = focus
    ? ["Around ", entityLine(focus, lines), all.length > MOST_NODES && ` The nearest ${MOST_NODES} of ${number(all.length)} are shown.`]
    : "Each arrow leads to what an entity satisfies, refines, mitigates or verifies.";
  const mermaid = actionButton("Export Mermaid", async () => download("graph.mmd", (await get("mermaid")).text));
  return [
    pageHead("Graph", lead, mermaid),
    h(
      "div",
      { class: "filters" },
      suggesting(search, entityChoices(), (id) => (location.hash = href("graph", id)), true),
      focus && !isLarge && h("a", { class: "button", href: href("graph") }, "Show all"),
      [button("Zoom out", zoomOut), button("Zoom in", zoomIn), button("Fit", fit)],
    ),
    frame,
    h("p", { class: "hint" }, "Drag or use the arrow keys to move; scroll or press + and − to zoom. Choose an entity to focus on it, and again to open it."),
  ];
}
