import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{app,components,lib,worker,cli,test}/**/*.test.{ts,tsx}"],
    globalSetup: "test/global-setup.ts",
    env: { FAULTLINE_SECRET: "a secret that only tests use", FAULTLINE_LOG_LEVEL: "error" },
    // These only end a hung test; no test measures speed.
    testTimeout: 180_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
  },
});
