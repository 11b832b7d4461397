import { h } from "./dom.js";

const KEY = "tracelock-theme";

/** A button that switches between light and dark. Until it is used, the system decides. */
export function themeSwitch() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const button = h("button", { type: "button", class: "quiet" });
  let chosen = withStorage((storage) => storage.getItem(KEY));
  const isDark = () => (chosen ? chosen === "dark" : system.matches);

  function apply() {
    if (chosen) document.documentElement.dataset.theme = chosen;
    button.textContent = isDark() ? "Light theme" : "Dark theme";
  }

  button.addEventListener("click", () => {
    const theme = (chosen = isDark() ? "light" : "dark");
    withStorage((storage) => storage.setItem(KEY, theme));
    apply();
  });
  system.addEventListener("change", apply);
  apply();
  return button;
}

/**
 * A browser may deny storage to a file, or to a sandboxed frame.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
