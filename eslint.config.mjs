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
];
