import { db, type Transaction } from "@/lib/db/client";
import type { Worker } from "@/lib/db/generated/client";
import { heartbeatSeconds } from "./queues";

/** The workers that have reported lately, by the database's clock. */
export function liveWorkers(tx: Transaction = db): Promise<Worker[]> {
  return tx.$queryRaw<Worker[]>`
    SELECT * FROM "Worker" WHERE "seenAt" > now() - make_interval(secs => ${heartbeatSeconds()}) ORDER BY "startedAt"`;
}
