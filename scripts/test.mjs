// `npm test`: Vitest, the fault tests, then Playwright against a real instance.
import { spawnSync } from "node:child_process";
import { ensureChromium } from "./chromium.mjs";

const passes = (command, ...args) => spawnSync(command, args, { stdio: "inherit" }).status === 0;

ensureChromium();
const results = [
  passes("npx", "vitest", "run"),
  passes("npm", "run", "test:faults"),
  passes("npx", "playwright", "test"),
];
process.exitCode = results.every(Boolean) ? 0 : 1;
