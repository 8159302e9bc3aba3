// `make lint` checks the scripts that this lists, by ESLint's recommended rules.
import js from "@eslint/js";
import globals from "globals";

export default [
  {
    ...js.configs.recommended,
    files: [
      "book/_static/{download,forecast*,game*,live*,progress,python,work}.js",
      "ctsl/player/player*.js",
      "tests/scripts/*.js",
    ],
    languageOptions: { globals: { ...globals.browser, ctsl: "readonly" } },
  },
  { ignores: [".venv", "_build", "course"] },
];
