// The command line and the worker run as a bundle, which starts sooner and takes less memory than their TypeScript.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import path from "node:path";

const root = path.resolve(import.meta.dirname, "..");
const BUNDLES = path.join(root, "dist", "bundles");
const SOURCE = /(?<!\.test)\.(?:ts|json)$/;
const KEPT = { newest: 3, youngerThanMs: 24 * 3_600_000 };

export async function bundle(entry, outdir, options = {}) {
  const { build } = await import("esbuild");
  await build({
    absWorkingDir: root,
    entryPoints: [entry],
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    // So that each command still loads only the packages that it needs.
    splitting: true,
    packages: "external",
    format: "esm",
    platform: "node",
    target: "node20",
    logLevel: "silent",
    ...options,
  });
}

function digestOfSources() {
  const hash = createHash("sha256");
  const files = ["cli", "worker", "lib"].flatMap((folder) =>
    readdirSync(path.join(root, folder), { recursive: true })
      .filter((name) => SOURCE.test(name))
      .map((name) => path.join(folder, name)),
  );
  for (const file of [...files.sort(), "package.json", "scripts/bundle.mjs"]) {
    hash.update(`${file}\0`).update(readFileSync(path.join(root, file)));
  }
  return hash.digest("hex").slice(0, 16);
}

/** A process that is still running may yet load a part of the bundle that it began with. */
function removeOldBundles() {
  const bundles = readdirSync(BUNDLES)
    .map((name) => path.join(BUNDLES, name))
    .map((folder) => ({ folder, age: Date.now() - (statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0) }))
    .sort((a, b) => a.age - b.age);
  for (const { folder, age } of bundles.slice(KEPT.newest)) {
    if (age > KEPT.youngerThanMs) rmSync(folder, { recursive: true, force: true });
  }
}

/** Gives the folder with the bundle of these very sources, which it makes if there is none. */
export async function freshBundle() {
  const folder = path.join(BUNDLES, digestOfSources());
  if (existsSync(folder)) return folder;

  // A bundle appears in one move, so processes that start together never see half of one.
  const draft = `${folder}.${process.pid}`;
  mkdirSync(draft, { recursive: true });
  try {
    await bundle("cli/main.ts", draft);
    renameSync(draft, folder);
    removeOldBundles();
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}
