import nextVitals from "eslint-config-next/core-web-vitals";
import nextTypescript from "eslint-config-next/typescript";

const TESTS = ["**/*.test.{ts,tsx}", "test/**", "e2e/**"];

/** Imports point one way: app → components → lib, and cli → worker → lib. */
const FORBIDDEN_IMPORTS = {
  lib: ["app", "components", "worker", "cli"],
  components: ["app", "worker", "cli"],
  app: ["worker", "cli"],
  worker: ["app", "components", "cli"],
  cli: ["app", "components"],
};

const layers = Object.entries(FORBIDDEN_IMPORTS).map(([layer, forbidden]) => ({
  files: [`${layer}/**`],
  ignores: TESTS,
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          {
            regex: `^@/(${[...forbidden, "test"].join("|")})(/|$)`,
            message: `${layer}/ may not depend on this layer.`,
          },
          { regex: "^\\.\\./", message: "Import from other folders through @/, so that layers can be checked." },
        ],
      },
    ],
  },
}));

const config = [
  { ignores: [".next*/", "dist/", ".faultline/", "lib/db/generated/", "test-results/", "next-env.d.ts"] },
  // React's and Next.js's rules are for the site; elsewhere they mistake names such as useDatabase for hooks.
  ...nextVitals.map((rules) =>
    rules.ignores ? rules : { ...rules, files: ["{app,components}/**/*.{ts,tsx}"], ignores: TESTS },
  ),
  ...nextTypescript,
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }] } },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: TESTS,
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  ...layers,
];

export default config;
