import { fill, h } from "./dom.js";
import { entityView } from "./entity.js";
import { navigation, routes } from "./routes.js";
import { showWhole } from "./table.js";
import { notice, pageHead } from "./widgets.js";
import { KINDS } from "./words.js";

/** @import { Store } from "./store.js" */
/** @import { Context } from "./types.js" */

/**
 * Makes the browser print every view and every entity, in place of the current view.
 * Returns what a Print button calls.
 * @param {Store} store whose loads must not wait for anything: only microtasks run between `beforeprint` and the layout
 */
export function printWholeReport(store) {
  const unready = () => notice("bad", "The report was not ready to be printed. Use its Print button.");
  const paper = h("div", { class: "paper" }, unready());
  document.body.append(paper);
  let isPrepared = false;

  async function prepare() {
    if (isPrepared) return;
    fill(paper, await chapters(store));
    showWhole(paper, true);
    for (const details of paper.querySelectorAll("details")) details.open = true;
    // In a PDF these would lead to the path of the file on this machine.
    for (const link of paper.querySelectorAll('a:not([href^="http"])')) link.removeAttribute("href");
    isPrepared = true;
  }

  addEventListener("beforeprint", prepare);
  addEventListener("afterprint", () => {
    fill(paper, unready());
    isPrepared = false;
  });
  return () => prepare().then(() => print());
}

/** @param {Store} store */
async function chapters(store) {
  const [overview, index] = [await store.part("overview"), await store.part("index")];
  /** @type {Context} */
  const context = {
    store,
    overview,
    slots: {},
    argument: "",
    query: new URLSearchParams(),
    setQuery() {},
    printing: true,
  };
  const views = navigation
    .filter((it) => it.shown?.(overview) ?? true)
    .map(async (it) => h("article", null, await routes[it.route](context)));
  const order = [...KINDS.keys()];
  const entities = index
    .toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind))
    .map(async ({ id }) => h("div", { class: "sheet" }, await entityView({ ...context, argument: id })));
  return [await Promise.all(views), h("article", null, pageHead("Every entity in full"), await Promise.all(entities))];
}
