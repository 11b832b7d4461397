// Which entities a graph shows, and where.

import { groupBy } from "../../tracelock-report/web/store.js";

/** @import { Line } from "../../tracelock-report/web/parts.js" */

export const NODE = { width: 230, height: 62 };
const STEP = { x: NODE.width + 60, y: NODE.height + 14 };

/**
 * What an entity leads up to and what leads up to it, the nearest first.
 * @param {string} id
 * @param {Map<string, Line>} lines
 * @param {Map<string, Line[]>} children
 */
export function neighbourhood(id, lines, children) {
  /** @param {(id: string) => string[] | undefined} next */
  function reach(next) {
    const found = new Set([id]);
    for (const from of found) next(from)?.forEach((it) => found.add(it));
    return found;
  }
  const ids = new Set([...reach((it) => lines.get(it)?.up), ...reach((it) => children.get(it)?.map((child) => child.id))]);
  return [...ids].flatMap((it) => lines.get(it) ?? []);
}

/**
 * Each entity stands to the right of all that it leads up to, and level with the middle of those that lead up to it.
 * @param {Line[]} nodes
 */
export function layOut(nodes) {
  const byId = new Map(nodes.map((it) => [it.id, it]));
  /** @param {Line} node */
  const parents = (node) => [...new Set(node.up)].flatMap((it) => byId.get(it) ?? []);
  /** @type {Map<Line, number>} */
  const columns = new Map();
  /** @param {Line} node @returns {number} */
  function column(node) {
    // The first value ends a cycle.
    if (!columns.has(node)) columns.set(node, 0).set(node, Math.max(-1, ...parents(node).map(column)) + 1);
    return columns.get(node) ?? 0;
  }
  nodes.forEach(column);

  const below = groupBy(nodes, (node) => [parents(node).find((it) => column(it) === column(node) - 1)?.id ?? ""]);
  /** @type {Map<Line, {x: number, y: number}>} */
  const places = new Map();
  let row = 0;
  /** @param {Line} node @returns {number} */
  function place(node) {
    const ys = below.get(node.id)?.map(place);
    const y = ys ? (ys[0] + ys[ys.length - 1]) / 2 : row++ * STEP.y;
    places.set(node, { x: column(node) * STEP.x, y });
    return y;
  }
  below.get("")?.forEach(place);
  const edges = [...places].flatMap(([node, from]) => parents(node).flatMap((it) => ({ from, to: places.get(it) ?? from })));
  const width = Math.max(0, ...columns.values()) * STEP.x + NODE.width;
  return { places, edges, width, height: Math.max(row - 1, 0) * STEP.y + NODE.height };
}
