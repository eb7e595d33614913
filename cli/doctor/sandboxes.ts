import fs from "node:fs/promises";
import path from "node:path";
import type { SandboxKind } from "@/lib/sandbox";
import { errorMessage } from "@/lib/support/errors";
import { dataDir, env, envChoice } from "@/lib/support/settings";
import { plural } from "@/lib/support/text";
import { type ManagedHost, openSandboxHost } from "@/worker/sandboxes";
import { SANDBOX_CHOICES } from "@/worker/scheduling/presence";
import { ok, type Result, warn } from "./result";

const STARTER_TOOLS = ["python3", "git", "bash"];

const WITHOUT: Partial<Record<SandboxKind, string>> = {
  docker: "Without it, DDBench's real cases and members' runs cannot be run.",
  namespace: "It is needed only where there is no Docker.",
};

/** Long enough to pull a small image. */
const PROOF_TIMEOUT_MS = 120_000;

export function isChosen(kind: SandboxKind): boolean {
  return env("FAULTLINE_SANDBOX")?.toLowerCase() === kind;
}

export async function checkSandbox(kind: SandboxKind): Promise<Result> {
  // A wrong choice fails here, with the right ones.
  envChoice("FAULTLINE_SANDBOX", SANDBOX_CHOICES, "auto");
  // A cache of its own, so that no worker takes its sandbox for an orphan.
  const cacheDir = await fs.mkdtemp(path.join(dataDir(), "doctor-"));
  try {
    const host = await openSandboxHost({ choice: kind, instance: "doctor", worker: "doctor", cacheDir });
    return ok(await describe(host).finally(() => host.close()));
  } catch (error) {
    if (isChosen(kind)) throw error;
    const loss = isChosen("kubernetes") ? "Without it, other machines must prepare the cases." : WITHOUT[kind];
    return warn(`${errorMessage(error)} ${loss}`);
  } finally {
    await fs.rm(cacheDir, { recursive: true, force: true });
  }
}

async function describe(host: ManagedHost): Promise<string> {
  if (host.proveIsolation) {
    await host.check();
    return `It started a pod, and the registry answers. ${await proveInTime(host.proveIsolation)}`;
  }
  // A container would take an image, and so a download.
  if (host.kind === "docker") return `The daemon answers, with ${plural(host.cpus, "CPU")}`;

  const sandbox = await host.start(await host.image({ pull: "unused" }), { cwd: "/" });
  const script = `for tool in ${STARTER_TOOLS.join(" ")}; do type -P $tool >/dev/null || echo $tool; done`;
  const missing = (await sandbox.exec(script, { timeoutMs: 60_000 })).output.trim().replaceAll("\n", " and ");
  if (missing) throw new Error(`It starts, but the starter suites need ${missing} installed under /usr.`);
  return `It ran a command, and has ${STARTER_TOOLS.join(", ")}`;
}

async function proveInTime(prove: NonNullable<ManagedHost["proveIsolation"]>): Promise<string> {
  const signal = AbortSignal.timeout(PROOF_TIMEOUT_MS);
  let waitsFor = "";
  return prove({ signal, onWait: (cause) => (waitsFor = cause ?? waitsFor) }).catch((error: unknown) => {
    throw signal.aborted ? new Error(`No pod started in time. ${waitsFor}`) : error;
  });
}
