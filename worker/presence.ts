import { randomBytes } from "node:crypto";
import os from "node:os";
import path from "node:path";
import { db } from "@/lib/db/client";
import { messageOf } from "@/lib/errors";
import { log } from "@/lib/log";
import { heartbeatSeconds } from "@/lib/runs/queues";
import { dataDir, envChoice, instanceId } from "@/lib/settings";
import { availableAgents } from "@/worker/agents";
import { type ManagedHost, openSandboxHost } from "@/worker/sandboxes";
import { coalesce } from "./coalesce";

export const SANDBOX_CHOICES = ["auto", "docker", "namespace"] as const;
export type SandboxChoice = (typeof SANDBOX_CHOICES)[number];

export interface PresenceOptions {
  /** 0 for a command that only needs sandboxes. */
  slots: number;
  sandbox?: SandboxChoice;
  onPreparing?: (labels: string[]) => void;
}

/** A process's place among an instance's workers, which keeps its sandboxes from being taken for orphans. */
export interface Presence {
  id: string;
  /** Null when no sandbox works here; `problem` then says why. */
  host: ManagedHost | null;
  problem: string | null;
  isolated: boolean;
  /** Stops offering slots. */
  retire(): Promise<void>;
  leave(): Promise<void>;
}

export async function joinWorkers({ slots, sandbox, onPreparing }: PresenceOptions): Promise<Presence> {
  const id = randomBytes(6).toString("hex");
  const choice = sandbox ?? envChoice("FAULTLINE_SANDBOX", SANDBOX_CHOICES, "auto");
  let preparing: string[] = [];
  let problem: string | null = null;
  const host = await openSandboxHost({
    choice,
    instance: instanceId(),
    worker: id,
    cacheDir: path.join(dataDir(), "cache"),
    mask: [dataDir()],
    onPreparing: (labels) => onPreparing?.((preparing = labels)),
  }).catch((error: unknown) => {
    problem = messageOf(error);
    return null;
  });
  const isolated = host?.kind === "docker";
  const agents = JSON.stringify(host && slots > 0 ? await availableAgents() : {});

  const report = coalesce(async () => {
    await db.$executeRaw`
      INSERT INTO "Worker" (id, host, sandbox, problem, slots, isolated, agents, preparing)
      VALUES (${id}, ${os.hostname()}, ${host?.kind ?? null}, ${problem}, ${slots}, ${isolated}, ${agents}::jsonb,
              ${JSON.stringify(preparing)}::jsonb)
      ON CONFLICT (id) DO UPDATE SET "seenAt" = now(), slots = excluded.slots, preparing = excluded.preparing`;
  });
  await report.run();
  const timer = setInterval(
    () => report.run().catch((err: unknown) => log.debug({ err }, "The worker could not report")),
    Math.min(5000, heartbeatSeconds() * 250),
  );

  return {
    ...{ id, host, problem, isolated },
    retire() {
      slots = 0;
      return report.run();
    },
    async leave() {
      clearInterval(timer);
      await report.idle();
      await host?.close();
      await db.worker.deleteMany({ where: { id } }).catch((err: unknown) => log.debug({ err }, "No goodbye"));
    },
  };
}

/** For commands that use sandboxes without taking trials. Throws if no sandbox works here. */
export async function withSandboxHost<T>(
  work: (host: ManagedHost) => Promise<T>,
  onPreparing?: PresenceOptions["onPreparing"],
): Promise<T> {
  const presence = await joinWorkers({ slots: 0, onPreparing });
  try {
    if (!presence.host) throw new Error(presence.problem ?? "No sandbox works on this machine.");
    return await work(presence.host);
  } finally {
    await presence.leave();
  }
}
