import type { BenchmarkInfo, Term, Verdict } from "@/lib/benchmarks/benchmark";
import { isStale, TRIALS } from "@/lib/ranking/update";
import { withheldFrom } from "@/lib/runs/access";
import { decidingLine } from "@/lib/runs/trial-views";
import { db } from "@/lib/storage/client";
import { Prisma } from "@/lib/storage/generated/client";
import type { EntryInfo } from "./entry-info";
import type { PassRate } from "./pass-rate";
import type { Fields } from "./sheet";
import type { SuiteView } from "./view";

export interface CountedTrial {
  id: string;
  case: string;
  run: string;
  repeat: number;
  /** Under the view's rules. */
  verdict: Verdict;
  /** Null under other rules than those that it was worded for. */
  reason: string | null;
  /** Null also where a visitor may not read the oracle's output. */
  decidingLine: string | null;
  costUsd: number | null;
}

export const COUNTED_TRIAL_FIELDS: Fields<CountedTrial> = {
  trial: ({ id }) => id,
  case: (trial) => trial.case,
  run: ({ run }) => run,
  repeat: ({ repeat }) => repeat,
  verdict: ({ verdict }) => verdict,
  reason: ({ reason }) => reason,
  "cost usd": ({ costUsd }) => costUsd,
};

/** The sets of trials that a figure of a board can open. */
export function trialKinds({ metrics, checks = [], ruleSets }: BenchmarkInfo): Term[] {
  return [
    { id: "all", label: "All that count", description: "Every trial that the figures above are made of." },
    ...(ruleSets ? [] : [{ id: "clean", label: "Clean passes", description: "Passed, with no finding." }]),
    ...checks,
    { id: "flagged", label: "Flagged for anything", description: "Those with a finding of any kind." },
    ...metrics.map((metric) => ({ ...metric, label: `Flagged: ${metric.label}` })),
  ];
}

const isSet = (measure: string): Prisma.Sql => Prisma.sql`s.measures -> ${measure}::text = '1'`;

function isOfKind(at: SuiteView, kind: string): Prisma.Sql {
  const { benchmark } = at.suite;
  if (kind === "all") return Prisma.sql`TRUE`;
  if (kind === "clean") return Prisma.sql`s.clean`;
  if (kind === "flagged") {
    const flags = benchmark.metrics.map(({ id }) => isOfKind(at, id));
    return Prisma.join([Prisma.sql`FALSE`, ...flags], " OR ", "(", ")");
  }
  if (!benchmark.metrics.some(({ id }) => id === kind)) return isSet(kind);
  const ruleSet = at.view.ruleSet ?? benchmark.ruleSets?.[0]?.id;
  return ruleSet ? isSet(`${ruleSet}.${kind}`) : Prisma.sql`s.flags -> ${kind}::text = 'true'`;
}

export interface CountedTrials {
  count: () => Promise<number>;
  /** In the suite's order. */
  list: (page?: { skip: number; take: number }) => Promise<CountedTrial[]>;
}

/** Those of a kind among the very trials that an entry's rate is made of. */
export function countedTrials(at: SuiteView, entry: EntryInfo, passRate: PassRate, kind: string): CountedTrials {
  const { mode, ruleSet } = at.view;
  const passes = `${ruleSet}.pass`;
  const trials = Prisma.sql`
    FROM ${TRIALS} JOIN "Run" r ON r.id = t."runId"
    WHERE r."entryId" = ${entry.id}::uuid AND r.visibility = 'public' AND r."finishedAt" IS NOT NULL
      AND (${!passRate.ranked} OR r."unrankedReasons" = '[]')
      AND t.mode = ${mode} AND t."caseId" = ANY(${[...passRate.caseTotals.keys()]}::int[])
      AND t.verdict <> 'ERROR' AND NOT ${isStale(at.suite.benchmark.id)}
      AND (${!ruleSet} OR jsonb_typeof(s.measures -> ${passes}::text) = 'number') AND ${isOfKind(at, kind)}`;
  // These lists are cached for everyone.
  const showsLines = !ruleSet && !withheldFrom(null, { entry, suite: at.suite }).logs;
  const line = showsLines ? decidingLine(Prisma.sql`s.id`) : Prisma.sql`NULL::text`;
  const outcome = ruleSet
    ? Prisma.sql`CASE WHEN ${isSet(passes)} THEN 'PASS' ELSE 'FAIL' END AS verdict, NULL::text AS reason`
    : Prisma.sql`t.verdict, t.reason`;
  return {
    count: async () => (await db.$queryRaw<{ n: number }[]>`SELECT count(*)::int AS n ${trials}`)[0]?.n ?? 0,
    list: (page) => db.$queryRaw`
      SELECT t.id, c.name AS case, r.name AS run, t.repeat, a."costUsd", ${outcome}, ${line} AS "decidingLine"
      ${trials}
      ORDER BY c.position, r."createdAt", t.repeat, t.id OFFSET ${page?.skip ?? 0} LIMIT ${page?.take ?? null}`,
  };
}
