import { execFile } from "node:child_process";
import fs from "node:fs/promises";
import { promisify } from "node:util";
import { connect } from "@/cli/api/connect";
import { runningInstance } from "@/cli/startup/instance-file";
import { checkPortIsFree } from "@/cli/startup/ports";
import type { Progress } from "@/cli/terminal/progress";
import { messageOf } from "@/lib/errors";
import { baseUrl, dataDir, listenAddress } from "@/lib/settings";
import { plural } from "@/lib/text";
import { checkDatabase } from "./database";
import { ok, type Result, warn } from "./result";
import { checkSandbox } from "./sandboxes";

const GIGABYTE = 1e9;
const LITTLE_SPACE = 5 * GIGABYTE;

export interface Check extends Result {
  name: string;
}

const CHECKS: Record<string, () => Promise<Result>> = {
  "Node.js": async () => ok(`${process.versions.node} on ${process.platform} ${process.arch}`),
  "Data folder": checkDataFolder,
  Database: checkDatabase,
  Site: checkSite,
  git: checkGit,
  "Docker sandbox": () => checkSandbox("docker"),
  "Namespace sandbox": () => checkSandbox("namespace"),
};

/** Tries each part for real. A check that throws has failed, and its message says how to mend it. */
export async function examine(progress: Progress): Promise<Check[]> {
  const all = Object.entries({ ...CHECKS, ...(process.env.FAULTLINE_URL?.trim() && { FAULTLINE_URL: checkRemote }) });
  const checks: Check[] = [];
  for (const [name, check] of all) {
    progress(`Checking: ${name}`, checks.length, all.length);
    const result = await check().catch((error: unknown): Result => ({ status: "fail", detail: messageOf(error) }));
    checks.push({ name, ...result });
  }
  // Either sandbox will do, so each alone only warns.
  const sandboxes = checks.filter(({ name }) => name.endsWith(" sandbox"));
  if (sandboxes.every(({ status }) => status !== "ok")) for (const check of sandboxes) check.status = "fail";
  return checks;
}

async function checkDataFolder(): Promise<Result> {
  const folder = dataDir();
  try {
    await fs.mkdir(folder, { recursive: true });
    await fs.rmdir(await fs.mkdtemp(`${folder}/doctor-`));
  } catch (error) {
    throw new Error(`${folder} cannot be written (${messageOf(error)}). Set FAULTLINE_DATA_DIR to another folder.`);
  }
  const { bavail, bsize } = await fs.statfs(folder);
  const detail = `${folder}, ${((bavail * bsize) / GIGABYTE).toFixed(1)} GB free`;
  return bavail * bsize < LITTLE_SPACE ? warn(`${detail}. \`faultline cache prune\` frees space.`) : ok(detail);
}

async function checkSite(): Promise<Result> {
  const instance = await runningInstance();
  if (instance) return ok(`Running at ${instance.url}`);
  const { host, port } = listenAddress();
  await checkPortIsFree(port, host);
  return ok(`Not running. \`faultline start\` will serve ${baseUrl()}`);
}

async function checkGit(): Promise<Result> {
  return promisify(execFile)("git", ["--version"]).then(
    ({ stdout }) => ok(stdout.trim()),
    () => warn("Not found. Install git, to add suites and to fetch their repositories."),
  );
}

async function checkRemote(): Promise<Result> {
  const api = await connect();
  const { workers, sandbox } = await api.get<{ workers: number; sandbox: string | null }>("health");
  if (!process.env.FAULTLINE_TOKEN?.trim()) return warn(`${api.url} answers. Set FAULTLINE_TOKEN to submit runs.`);
  await api.get("tokens");
  const detail = `${api.url} accepts the token, and has ${plural(workers, "worker")}`;
  return sandbox ? ok(`${detail} (${sandbox})`) : warn(`${detail}. Runs will wait until one has a sandbox.`);
}
