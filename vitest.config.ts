import { defineConfig } from "vitest/config";

const FAULT_TESTS = "test/faults/*.test.ts";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // Tests that kill processes run only inside the enclosure that scripts/enclosed.mjs makes.
    include: process.env.FAULTLINE_ENCLOSED
      ? [FAULT_TESTS]
      : ["{app,components,lib,worker,cli,test}/**/*.test.{ts,tsx}"],
    exclude: process.env.FAULTLINE_ENCLOSED ? [] : [FAULT_TESTS],
    fileParallelism: !process.env.FAULTLINE_ENCLOSED,
    globalSetup: "test/global-setup.ts",
    // next-auth imports "next/server" with no extension, which only a bundler resolves.
    server: { deps: { inline: ["next-auth"] } },
    env: { FAULTLINE_SECRET: "a secret that only tests use", FAULTLINE_LOG_LEVEL: "error" },
    // These only end a hung test; no test measures speed.
    testTimeout: 180_000,
    hookTimeout: 300_000,
    // Tests often wait for a sandbox, so three files keep two CPUs busy.
    maxWorkers: 3,
  },
});
