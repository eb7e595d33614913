import type { Transaction } from "@/lib/db/client";

/** Less than this buys no model call; it is what rounding leaves. */
const CRUMB_USD = 1e-9;

export type Allowance = { kind: "granted"; usd: number } | { kind: "wait" } | { kind: "exhausted" };

/**
 * What the next trial may spend of a cap that linked runs share. Each running trial has twice its cost limit set
 * aside, which leaves room for the call that passes the limit. Near the cap, one trial at a time gets what is left.
 */
export async function allowanceFor(tx: Transaction, submissionId: string, capUsd: number, limitUsd: number): Promise<Allowance> {
  const [budget] = await tx.$queryRaw<{ committedUsd: number; spending: number }[]>`
    SELECT coalesce(sum(CASE WHEN spending THEN greatest("allowanceUsd", "costUsd") ELSE "costUsd" END), 0) AS "committedUsd",
           count(*) FILTER (WHERE spending)::int AS spending
    FROM (
      SELECT t."allowanceUsd", t."costUsd", t.state IN ('queued', 'running') AND NOT t."hasPatch" AS spending
      FROM "Trial" t JOIN "Run" r ON r.id = t."runId"
      WHERE r."submissionId" = ${submissionId}::uuid AND t.ticket > 0
    ) released`;
  const leftUsd = capUsd - (budget?.committedUsd ?? 0);
  if (leftUsd >= 2 * limitUsd) return { kind: "granted", usd: 2 * limitUsd };
  if (budget?.spending) return { kind: "wait" };
  return leftUsd > CRUMB_USD ? { kind: "granted", usd: leftUsd } : { kind: "exhausted" };
}
