// `npm test`: Vitest, then Playwright against a real instance.
import { spawnSync } from "node:child_process";
import { ensureChromium } from "./chromium.mjs";

const passes = (...args) => spawnSync("npx", args, { stdio: "inherit" }).status === 0;

ensureChromium();
const results = [passes("vitest", "run"), passes("playwright", "test")];
process.exitCode = results.every(Boolean) ? 0 : 1;
