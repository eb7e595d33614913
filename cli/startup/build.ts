import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { withNotice } from "@/cli/output";
import { digestOfFiles } from "@/lib/file-tree";
import { packagePath } from "@/lib/paths";

const SOURCES = ["app", "components", "lib", "public", "next.config.ts", "postcss.config.mjs", "package-lock.json"];

export const NO_TELEMETRY = { NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1" };

/** Builds the site, unless the build that is there was made from these very sources. */
export async function ensureSiteIsBuilt(signal?: AbortSignal): Promise<void> {
  const stamp = packagePath(process.env.FAULTLINE_BUILD_DIR ?? ".next", "faultline-sources");
  const digest = digestOfFiles(packagePath(), SOURCES, /\.test\.tsx?$/);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;

  await withNotice("Building the site, which takes about a minute", async () => {
    const next = createRequire(packagePath("package.json")).resolve("next/dist/bin/next");
    const env = { ...process.env, ...NO_TELEMETRY, NODE_ENV: "production" as const };
    const build = spawn(process.execPath, [next, "build"], { cwd: packagePath(), env, signal });
    let output = "";
    for (const stream of [build.stdout, build.stderr]) stream.on("data", (chunk: Buffer) => (output += chunk));
    const [code] = await once(build, "close");
    if (code !== 0) throw new Error(`The site could not be built:\n${output}`);
  });
  writeFileSync(stamp, digest);
}
