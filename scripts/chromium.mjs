import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";

// The headless shell comes first: it has no browser window to build for each test.
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

export function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return [process.env.CHROMIUM_PATH, ...onPath, chromium.executablePath()].find((file) => file && existsSync(file));
}

/** Debian's package where this user may install one, and otherwise Playwright's own download. */
export function ensureChromium() {
  const run = (command) => spawnSync(command, { shell: true, stdio: "inherit" });
  if (!findChromium() && process.getuid?.() === 0 && existsSync("/usr/bin/apt-get")) {
    console.error("Installing Chromium…");
    run("apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends chromium");
  }
  if (!findChromium()) run("npx playwright install chromium");
  if (!findChromium()) throw new Error("The browser tests need Chromium. Install it, or set CHROMIUM_PATH.");
}
