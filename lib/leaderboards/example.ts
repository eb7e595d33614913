import type { CaseSummary, Verdict } from "@/lib/benchmarks/benchmark";
import { db } from "@/lib/storage/client";

/** A stored trial that shows what a benchmark's case is. */
export interface Example {
  trialId: string;
  verdict: Verdict;
  reason: string | null;
  /** How what the agent was asked begins. */
  task: string;
  suite: string;
  starter: boolean;
  model: string | null;
  agent: string;
  baseline: boolean;
}

type Row = Omit<Example, "task"> & { name: string; summary: CaseSummary; told: string | null };

/** A heading, if the text has one, and its first paragraph. */
function opening(markdown: string): string {
  const [first = "", second] = markdown.trim().split(/\n\s*\n/);
  const heading = /^#+ +(.+)$/.exec(first)?.[1];
  return (heading ? [heading, second].filter(Boolean).join(": ") : first).replace(/:$/, "…");
}

/**
 * From a public run made here: a model's before a script's, a real suite's before a starter's, a ranked entry's before
 * another's, and then the oldest entry's, so that it seldom changes.
 */
export async function findExample(benchmark: string, telling: Verdict): Promise<Example | null> {
  const [row] = await db.$queryRaw<Row[]>`
    SELECT t.id AS "trialId", t.verdict, t.reason, c.name, c.summary, s.detail #>> '{phrasing,text}' AS told,
           e.suite, e.starter, e.model, e.agent, e.baseline
    FROM (
      SELECT e.*, s.name AS suite, s.starter FROM "Entry" e JOIN "Suite" s ON s.id = e."suiteId"
      WHERE s.benchmark = ${benchmark} AND e.provenance = 'executed' AND e."hiddenReason" IS NULL
        AND e.agent NOT IN ('reference', 'no-op') AND EXISTS (SELECT FROM "CaseResult" WHERE "entryId" = e.id AND trials > 0)
      ORDER BY e.baseline, s.starter, NOT EXISTS (SELECT FROM "CaseResult" WHERE "entryId" = e.id AND ranked), e."createdAt"
      LIMIT 1
    ) e
    JOIN "CaseResult" r ON r."entryId" = e.id AND r.trials > 0
    JOIN "Trial" t ON t.id = r."firstTrialId" AND t.verdict <> 'ERROR'
    JOIN "Case" c ON c.id = t."caseId" AND c.excluded IS NULL
    JOIN "Scoring" s ON s.id = t."scoringId"
    ORDER BY t.verdict <> ${telling}::"Verdict", (s.measures -> 'done' = '1') IS NOT TRUE, c.position, t.position
    LIMIT 1`;
  if (!row) return null;
  const { name, summary, told, ...example } = row;
  return { ...example, task: opening(told ?? summary.statements?.[0] ?? name) };
}
