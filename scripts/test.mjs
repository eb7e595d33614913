// `npm test`: Vitest, and then the fault tests and Playwright, which both need the built site and often wait.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { ensureChromium } from "./chromium.mjs";

async function passes(command, ...args) {
  const [code] = await once(spawn(command, args, { stdio: ["ignore", "inherit", "inherit"] }), "close");
  return code === 0;
}

ensureChromium();
const results = await Promise.all([passes("npx", "vitest", "run"), passes("node", "bin/faultline.mjs", "build")]);
results.push(...(await Promise.all([passes("npm", "run", "test:faults"), passes("npx", "playwright", "test")])));
process.exitCode = results.every(Boolean) ? 0 : 1;
