import { fill, h } from "./dom.js";
import { forgetPages } from "./table.js";
import { themeSwitch } from "./theme.js";
import { href, notice, pageHead } from "./widgets.js";
import { number } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Overview } from "./parts.js" */
/** @import { Store } from "./store.js" */
/** @import { Context, Destination, Slots, View } from "./types.js" */

const FOCUSABLE = "a, button, input, select, textarea, summary, h1";

/**
 * Lays the page out, and shows the view that the address names.
 * @param {{ store: Store, routes: Record<string, View>, navigation: Destination[], slots?: Slots }} parts
 */
export function start({ store, routes, navigation, slots = {} }) {
  const main = h("main", { id: "main", tabindex: -1 });
  const nav = h("nav", { id: "views", "aria-label": "Views" });
  const name = h("a", { class: "brand", href: href("overview") });
  const menu = h(
    "button",
    { type: "button", class: "quiet menu", "aria-controls": "views", onclick: toggleMenu },
    "Menu",
  );
  const skip = h("button", { type: "button", class: "skip", onclick: () => main.focus() }, "Skip to the content");
  const header = h(
    "header",
    { class: "top" },
    menu,
    name,
    h("div", { class: "actions" }, slots.header?.(), themeSwitch()),
  );
  document.body.append(h("div", { class: "shell" }, skip, header, nav, main));

  function toggleMenu() {
    menu.setAttribute("aria-expanded", String(nav.classList.toggle("open")));
  }

  let latest = 0;

  /** @param {"open" | "navigate" | "refresh"} cause */
  async function render(cause) {
    const [turn, address] = [++latest, readAddress()];
    if (cause !== "refresh") forgetPages();
    main.setAttribute("aria-busy", "true");
    /** @type {Overview | undefined} */
    let overview;
    /** @type {Child} */
    let content;
    try {
      overview = await store.part("overview");
      const view = Object.hasOwn(routes, address.route) ? routes[address.route] : () => notFound(address.route);
      content = await view({ store, slots, overview, ...address });
    } catch (error) {
      content = [
        pageHead("This view cannot be shown"),
        notice("bad", error instanceof Error ? error.message : String(error)),
      ];
    }
    if (turn !== latest) return;

    const [restoreMain, restoreNav] = [rememberFocus(main), rememberFocus(nav)];
    const top = cause === "refresh" ? scrollY : (history.state?.top ?? 0);
    fill(main, content);
    main.removeAttribute("aria-busy");
    if (overview) {
      fill(name, overview.title);
      fill(nav, links(navigation, overview, address.route));
    }
    const heading = main.querySelector("h1");
    heading?.setAttribute("tabindex", "-1");
    document.title = [heading?.textContent, overview?.title].filter(Boolean).join(" · ");
    scrollTo(0, top);
    if (cause === "refresh") return void (restoreMain(), restoreNav());
    nav.classList.remove("open");
    menu.setAttribute("aria-expanded", "false");
    if (cause === "navigate" && !main.contains(document.activeElement)) heading?.focus({ preventScroll: true });
    if (!top) main.querySelector(".linked")?.scrollIntoView({ block: "center" });
  }

  /** @param {KeyboardEvent} event */
  async function searchOnSlash(event) {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
    if (event.key !== "/" || event.ctrlKey || event.metaKey || isTyping) return;
    event.preventDefault();
    if (!main.querySelector("[type=search]")) {
      history.pushState(null, "", href("entities"));
      await render("navigate");
    }
    /** @type {HTMLInputElement | null} */ (main.querySelector("[type=search]"))?.select();
  }

  // Views arrive late, so the browser cannot bring the reader back to where a link was followed.
  history.scrollRestoration = "manual";
  main.addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("a")) history.replaceState({ top: scrollY }, "");
  });
  addEventListener("hashchange", () => render("navigate"));
  addEventListener("keydown", searchOnSlash);
  render("open");
  return { refresh: () => render("refresh") };
}

/** @returns {{ route: string } & Pick<Context, "argument" | "query" | "setQuery">} */
function readAddress() {
  const [, route = "", encoded = "", search] = /^#\/([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  const [query, path] = [new URLSearchParams(search), route || document.body.dataset.view || "overview"];
  // Unlike decodeURIComponent, this takes a stray `%` as it is.
  const argument = new URLSearchParams(`it=${encoded.replace(/[+&]/g, encodeURIComponent)}`).get("it") ?? "";
  return {
    route: path,
    argument,
    query,
    setQuery(name, value) {
      if (value) query.set(name, value);
      else query.delete(name);
      history.replaceState(null, "", href(path, argument, Object.fromEntries(query)));
    },
  };
}

/**
 * @param {Destination[]} navigation
 * @param {Overview} overview
 * @param {string} current
 */
function links(navigation, overview, current) {
  const shown = navigation.filter((it) => it.shown?.(overview) ?? true);
  /** @param {Destination} destination */
  const link = ({ route, label, count }) =>
    h(
      "a",
      { href: `#/${route}`, "aria-current": route === current && "page" },
      label,
      " ",
      count && h("small", null, number(count(overview))),
    );
  return [...new Set(shown.map((it) => it.group))].map((group) => [
    group && h("p", null, group),
    h(
      "ul",
      null,
      shown.filter((it) => it.group === group).map((it) => h("li", null, link(it))),
    ),
  ]);
}

/**
 * Returns a function that gives the focus to whatever has taken the place of the element that has it now.
 * @param {HTMLElement} area
 */
function rememberFocus(area) {
  const active = document.activeElement;
  const at = active && area.contains(active) ? [...area.querySelectorAll(FOCUSABLE)].indexOf(active) : -1;
  const caret = active instanceof HTMLInputElement ? active.selectionStart : null;
  return () => {
    const successor = area.querySelectorAll(FOCUSABLE)[at];
    if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
    if (successor instanceof HTMLInputElement && successor.selectionStart !== null)
      successor.setSelectionRange(caret, caret);
  };
}

/** @param {string} name */
export const notFound = (name) => [
  pageHead("Not found", `There is no “${name}” here. It may have been renamed or removed, or lie outside the scope.`),
  h("p", null, h("a", { href: href("entities") }, "Search the model")),
];
