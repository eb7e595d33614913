import { db, fromJson, type Transaction } from "@/lib/db/client";
import type { Worker } from "@/lib/db/generated/client";
import { heartbeatSeconds } from "./queues";

/** The workers that have reported lately, by the database's clock. */
export function liveWorkers(tx: Transaction = db): Promise<Worker[]> {
  return tx.$queryRaw<Worker[]>`
    SELECT * FROM "Worker"
    WHERE slots > 0 AND "seenAt" > now() - make_interval(secs => ${heartbeatSeconds()})
    ORDER BY "startedAt"`;
}

export async function installedVersionOf(agent: string): Promise<string | undefined> {
  const workers = await liveWorkers();
  return workers.map(({ agents }) => fromJson<Record<string, string>>(agents)[agent]).find(Boolean);
}
