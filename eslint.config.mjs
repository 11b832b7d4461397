import js from "@eslint/js";
import globals from "globals";

export default [
  // The power window example has lints of its own.
  { ignores: ["examples/power-window/", "**/target/", "**/.venv/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    // Browser tests hold functions that run in the page.
    files: ["crates/*/web/*.js", "integrations/tests/browser/*.mjs", "xtask/browser/*.mjs"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Text must stay text." })),
      ],
    },
  },
];
