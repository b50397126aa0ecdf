import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // TypeScript checks names, and knows the browser's.
      "no-undef": "off",
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", { property: "innerHTML", message: "Text must stay text." }],
    },
  },
];
