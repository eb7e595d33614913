import { once } from "node:events";
import { messageOf } from "@/lib/errors";
import { log } from "@/lib/log";
import type { ManagedHost } from "@/worker/sandboxes";
import { coalesce } from "./coalesce";
import { diskShortage } from "./disk";

const PATIENCE_MS = 60_000;

export interface SandboxHealth {
  /** Why no sandbox worked at the last check. Null if nothing was wrong. */
  problem(): string | null;
  /** Never throws. */
  check(): Promise<void>;
}

/** Tells a fault of one trial from one that every trial would meet, such as a dead Docker daemon or a full disk. */
export function watchSandboxes(host: ManagedHost, onChange: () => void): SandboxHealth {
  let problem: string | null = null;
  const checks = coalesce(async () => {
    const found = await faultOf(host);
    const hasChanged = Boolean(found) !== Boolean(problem);
    problem = found;
    if (!hasChanged) return;
    if (problem) log.error({ cause: problem }, "The worker takes no trials until its sandboxes work again");
    else log.info("The worker's sandboxes work again");
    onChange();
  });
  return { problem: () => problem, check: checks.run };
}

function faultOf(host: ManagedHost): Promise<string | null> {
  const answer = examine(host).catch(messageOf);
  const silence = once(AbortSignal.timeout(PATIENCE_MS), "abort");
  return Promise.race([answer, silence.then(() => `The ${host.kind} sandbox does not answer.`)]);
}

/** Disks come first, since a full one may be why Docker fails. */
async function examine(host: ManagedHost): Promise<string | null> {
  for (const folder of host.folders) {
    const shortage = await diskShortage(folder);
    if (shortage) return shortage;
  }
  await host.listPrepared();
  return null;
}
