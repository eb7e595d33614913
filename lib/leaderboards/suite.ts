import type { BenchmarkInfo, Facet, Facets } from "@/lib/benchmarks/benchmark";
import { getBenchmark } from "@/lib/benchmarks/registry";
import { db, fromJson } from "@/lib/storage/client";
import { Prisma, type Suite } from "@/lib/storage/generated/client";
import type { PublishedNotes } from "@/lib/suites/published-pack";
import { Problem } from "@/lib/support/errors";
import { sum } from "@/lib/support/numbers";

export interface SuiteInfo {
  id: string;
  name: string;
  description: string;
  starter: boolean;
  oracleOutputPublic: boolean;
  benchmark: BenchmarkInfo;
  published: PublishedNotes | null;
}

export interface BoardCase {
  id: number;
  name: string;
  title: string | null;
  facets: Facets;
  standard: boolean;
  /** False while it is only catalogued. */
  runnable: boolean;
  /** Why figures made here leave it out. */
  excluded: string | null;
}

export interface SuiteListing extends SuiteInfo {
  caseCount: number;
  runnableCount: number;
}

/** A suite with its counts, and none of its cases. */
export interface SuiteSummary extends SuiteListing {
  groups: (Pick<BoardCase, "facets" | "standard" | "runnable"> & { cases: number })[];
  /** Each facet's values, in the cases and in the published figures. */
  facetValues: Record<string, (string | number)[]>;
}

export interface SuiteWithCases extends SuiteSummary {
  /** Those that a board can show: the standard sample, and any other that is excluded or has a result. */
  cases: BoardCase[];
}

export const BOARD_CASES = Prisma.sql`
  SELECT id, name, summary->>'title' AS title, facets, standard, excluded, "taskDigest" IS NOT NULL AS runnable
  FROM "Case"`;

function toSuiteInfo({ id, name, description, starter, oracleOutputPublic, benchmark, published }: Suite): SuiteInfo {
  const facts = { id, name, description, starter, oracleOutputPublic };
  return { ...facts, benchmark: getBenchmark(benchmark).info, published: fromJson(published) };
}

function sumGroups(groups: { runnable: boolean; cases: number }[]): Omit<SuiteListing, keyof SuiteInfo> {
  return {
    caseCount: sum(groups.map(({ cases }) => cases)),
    runnableCount: sum(groups.map(({ cases, runnable }) => (runnable ? cases : 0))),
  };
}

/** Those with published results first, starter suites last. */
export async function listSuites(): Promise<SuiteListing[]> {
  const [suites, counts] = await Promise.all([
    db.suite.findMany({ orderBy: { id: "asc" } }),
    db.caseGroup.groupBy({ by: ["suiteId", "runnable"], _sum: { cases: true } }),
  ]);
  const place = ({ published, starter }: SuiteInfo): number => (published ? 0 : starter ? 2 : 1);
  return suites
    .map((suite) => {
      const own = counts.filter(({ suiteId }) => suiteId === suite.id);
      return {
        ...toSuiteInfo(suite),
        ...sumGroups(own.map(({ runnable, _sum }) => ({ runnable, cases: _sum.cases ?? 0 }))),
      };
    })
    .sort((a, b) => place(a) - place(b));
}

export async function findSuiteSummary(id: string): Promise<SuiteSummary | null> {
  const suite = id.includes("\0") ? null : await db.suite.findUnique({ where: { id } });
  if (!suite) return null;
  const [groups, published] = await Promise.all([
    db.$queryRaw<SuiteSummary["groups"]>`
      SELECT facets, standard, runnable, cases FROM "CaseGroup" WHERE "suiteId" = ${id} AND cases > 0`,
    db.publishedResult.findMany({ where: { entry: { suiteId: id } }, select: { facets: true } }),
  ]);
  const info = toSuiteInfo(suite);
  const described = [...groups.map(({ facets }) => facets), ...published.map(({ facets }) => fromJson<Facets>(facets))];
  const facetValues = Object.fromEntries(
    info.benchmark.facets.map((facet) => [facet.id, distinctValues(facet, described)]),
  );
  return { ...info, ...sumGroups(groups), groups, facetValues };
}

export async function getSuiteSummary(id: string): Promise<SuiteSummary> {
  const suite = await findSuiteSummary(id);
  if (suite) return suite;
  const known = (await listSuites()).map((other) => other.id).join(", ");
  throw new Problem("not_found", `There is no suite "${id}". The suites are: ${known}.`);
}

/** An entry that ranks beyond the standard sample ranks on the whole suite, so its board needs every case. */
export async function withBoardCases(suite: SuiteSummary): Promise<SuiteWithCases> {
  const { id, groups } = suite;
  const others = groups.every(({ standard }) => standard)
    ? []
    : await db.$queryRaw<{ id: number; ranked: boolean }[]>`
        SELECT c.id, bool_or(r.ranked) AS ranked
        FROM "Entry" e JOIN "CaseResult" r ON r."entryId" = e.id JOIN "Case" c ON c.id = r."caseId"
        WHERE e."suiteId" = ${id} AND NOT c.standard GROUP BY c.id`;
  const shown = others.some(({ ranked }) => ranked)
    ? Prisma.sql`"suiteId" = ${id}`
    : Prisma.sql`id = ANY(${others.map((other) => other.id)}::int[] || ARRAY(
        SELECT id FROM "Case" WHERE "suiteId" = ${id} AND standard
        UNION ALL SELECT id FROM "Case" WHERE excluded IS NOT NULL AND "suiteId" = ${id}))`;
  return { ...suite, cases: await db.$queryRaw<BoardCase[]>`${BOARD_CASES} WHERE ${shown} ORDER BY position, id` };
}

/** A selection that has none of the standard sample is ranked on all of its cases. */
export async function withCasesToRank(suite: SuiteWithCases, filter: Facets): Promise<SuiteWithCases> {
  if (standardCases(casesIn(suite, filter)).length === countStandardCases(suite, filter)) return suite;
  const cases = await db.$queryRaw<BoardCase[]>`
    ${BOARD_CASES} WHERE "suiteId" = ${suite.id}
      AND (facets @> ${JSON.stringify(filter)}::jsonb OR id = ANY(${suite.cases.map(({ id }) => id)}::int[]))
    ORDER BY position, id`;
  return { ...suite, cases };
}

export async function getSuite(id: string): Promise<SuiteWithCases> {
  return withBoardCases(await getSuiteSummary(id));
}

export async function findCase(suiteId: string, name: string): Promise<BoardCase | undefined> {
  if (name.includes("\0")) return undefined;
  return (await db.$queryRaw<BoardCase[]>`${BOARD_CASES} WHERE "suiteId" = ${suiteId} AND name = ${name}`)[0];
}

const { compare } = new Intl.Collator("en", { numeric: true });

function distinctValues({ id, order = [] }: Facet, described: Facets[]): (string | number)[] {
  const values = [...new Set(described.flatMap((facets) => facets[id] ?? []))];
  return values.sort((a, b) => order.indexOf(`${a}`) - order.indexOf(`${b}`) || compare(`${a}`, `${b}`));
}

export function hasFacets(facets: Facets, filter: Facets): boolean {
  return Object.entries(filter).every(([facet, value]) => facets[facet] === value);
}

export function casesIn(suite: SuiteWithCases, filter: Facets): BoardCase[] {
  return suite.cases.filter(({ facets }) => hasFacets(facets, filter));
}

export function countCases({ groups }: SuiteSummary, filter: Facets): number {
  return sum(groups.map(({ facets, cases }) => (hasFacets(facets, filter) ? cases : 0)));
}

/** How many cases `standardCases` would give of all that match. */
export function countStandardCases(suite: SuiteSummary, filter: Facets): number {
  const groups = suite.groups.filter(({ standard }) => standard);
  return countCases({ ...suite, groups }, filter) || countCases(suite, filter);
}

/** The cases that entries are ranked on: those of the standard sample, where the selection has any. */
export function standardCases(cases: BoardCase[]): BoardCase[] {
  const standard = cases.filter((one) => one.standard);
  return standard.length > 0 ? standard : cases;
}
