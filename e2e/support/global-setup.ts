import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { freePort } from "@/cli/startup/ports";
import { spawnFaultline } from "@/test/process";

/** Starts a fresh instance as a user would, unless FAULTLINE_E2E_URL and FAULTLINE_DATA_DIR name a running one. */
export default async function setup() {
  const teardown = process.env.FAULTLINE_E2E_URL ? undefined : await startInstance();
  const instanceFile = path.join(process.env.FAULTLINE_DATA_DIR, "instance.json");
  process.env.DATABASE_URL = JSON.parse(readFileSync(instanceFile, "utf8")).databaseUrl;
  return teardown;
}

async function startInstance() {
  const folder = (process.env.FAULTLINE_DATA_DIR = mkdtempSync(path.join(os.tmpdir(), "faultline-e2e-")));
  const instance = spawnFaultline(["start", "--json"], {
    PORT: String(await freePort()),
    DATABASE_URL: undefined,
    FAULTLINE_SANDBOX: process.env.FAULTLINE_SANDBOX ?? "namespace",
  });
  instance.child.stderr.on("data", (text) => process.stderr.write(text));
  const { url, setupUrl } = await instance.ready();
  process.env.FAULTLINE_E2E_URL = url;
  process.env.FAULTLINE_E2E_SETUP_URL = setupUrl;
  return async () => {
    await instance.stop();
    rmSync(folder, { recursive: true, force: true });
  };
}
