// `npm run test:install [tarball] [git]`: installs Faultline outside the checkout, as a user would, and runs it there.
// It needs the npm registry and several minutes, so it is no part of `npm test`. The git install takes the last commit.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { checkInstalled } from "./installed";

const root = path.resolve(import.meta.dirname, "../..");
// What `npm run` hands down would point the other npm commands at this checkout.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?!config_registry)/.test(name)));
const npm = (cwd, ...args) => execFileSync("npm", args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", 2] });

const SOURCES = {
  tarball: (folder) => {
    // The file's name is npm's last line, after the banner of the prepare script.
    const printed = npm(root, "pack", "--loglevel=error", "--pack-destination", folder);
    return path.join(folder, printed.trim().split("\n").at(-1));
  },
  git: () => `git+${pathToFileURL(root)}`,
};

const chosen = process.argv.slice(2);
for (const kind of chosen.length > 0 ? chosen : Object.keys(SOURCES)) {
  if (!SOURCES[kind]) throw new Error(`Choose from ${Object.keys(SOURCES).join(" and ")}, not "${kind}".`);
  const folder = mkdtempSync(path.join(os.tmpdir(), "faultline-install-"));
  try {
    // Under root, Postgres and the sandboxes run as nobody.
    chmodSync(folder, 0o755);
    const project = path.join(folder, "project");
    mkdirSync(project);
    writeFileSync(path.join(project, "package.json"), "{}");
    console.error(`Installing from ${kind}…`);
    npm(project, "install", "--loglevel=error", "--no-audit", SOURCES[kind](folder));
    await checkInstalled({ command: path.join(project, "node_modules/.bin/faultline"), folder, checkout: root });
    console.error(`PASS: the install from ${kind} runs both benchmarks, and writes only to its data folder.`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
