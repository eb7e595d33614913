import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { messageOf } from "@/lib/errors";
import type { Sandbox, SandboxKind, SandboxOptions, Snapshot } from "@/lib/sandbox";
import { openSandboxHost, type ManagedHost } from "@/worker/sandboxes";
import type { HostOptions } from "@/worker/sandboxes/host";

export const TEST_IMAGE = "python:3.12-bookworm";

/** Options for a host that shares nothing with any other. */
export async function freshHostOptions(): Promise<HostOptions> {
  const cacheDir = await fs.mkdtemp(path.join(os.tmpdir(), "faultline-sandboxes-"));
  return { instance: `test-${randomUUID()}`, worker: "test", cacheDir };
}

/** Closes a host and removes all that it made. */
export async function discardHost(kind: SandboxKind, host: ManagedHost, options: HostOptions): Promise<void> {
  await host.close();
  const sweeper = await openSandboxHost({ ...options, choice: kind, worker: "sweeper" });
  await sweeper.removeOrphans([]);
  await sweeper.prune();
  await sweeper.close();
  await fs.rm(options.cacheDir, { recursive: true, force: true });
}

async function isAvailable(kind: SandboxKind): Promise<boolean> {
  const options = await freshHostOptions();
  try {
    await (await openSandboxHost({ ...options, choice: kind })).close();
    return true;
  } catch (error) {
    if (kind === "docker" && process.env.FAULTLINE_REQUIRE_DOCKER === "1") throw error;
    process.stderr.write(`Skipping the tests that need the ${kind} sandbox. ${messageOf(error)}\n`);
    return false;
  } finally {
    await fs.rm(options.cacheDir, { recursive: true, force: true });
  }
}

export const sandboxKinds: SandboxKind[] = [];
for (const kind of ["namespace", "docker"] as const) if (await isAvailable(kind)) sandboxKinds.push(kind);

/** A host for the tests of one file or `describe`. */
export function useSandboxHost(kind: SandboxKind, overrides: Partial<HostOptions> = {}): () => ManagedHost {
  let host: ManagedHost;
  let options: HostOptions;
  beforeAll(async () => {
    options = { ...(await freshHostOptions()), ...overrides };
    host = await openSandboxHost({ ...options, choice: kind });
  });
  afterAll(() => discardHost(kind, host, options));
  return () => host;
}

/** A sandbox that lasts for the current test. */
export async function startSandbox(
  host: ManagedHost,
  options: Partial<SandboxOptions> = {},
  snapshot?: Snapshot,
): Promise<Sandbox> {
  const from = snapshot ?? (await host.image({ pull: TEST_IMAGE }));
  const sandbox = await host.start(from, { cwd: "/workspace", ...options });
  onTestFinished(() => sandbox.dispose());
  return sandbox;
}

/** The output of a command that must succeed. */
export async function outputOf(sandbox: Sandbox, command: string): Promise<string> {
  const result = await sandbox.exec(command, { timeoutMs: 120_000 });
  if (result.kind !== "exited" || result.code !== 0) throw new Error(`${command} gave ${JSON.stringify(result)}`);
  return result.output;
}

/** A snapshot of the test image after a script has run in /workspace. */
export function prepareWith(host: ManagedHost, script: string, label = "a test's case"): Promise<Snapshot> {
  return host.prepare({
    key: script,
    label,
    from: () => host.image({ pull: TEST_IMAGE }),
    options: { cwd: "/workspace" },
    build: async (sandbox) => void (await outputOf(sandbox, script)),
  });
}
