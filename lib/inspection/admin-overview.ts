import { OPERATOR } from "@/lib/accounts/viewer";
import { getRun, type RunView } from "@/lib/runs/views";
import { db } from "@/lib/storage/client";
import type { Prisma } from "@/lib/storage/generated/client";
import { type Page, toPage } from "@/lib/support/pagination";
import { ACTIVE_STATUSES } from "@/lib/trials/status";

// What the admin pages show. Callers check that the viewer is an admin.

const RUNS_SHOWN = 25;
const ENTRIES_SHOWN = 100;
const ACTIVE: Prisma.RunWhereInput = { status: { in: ACTIVE_STATUSES } };

export interface RunQueue {
  /** The oldest ones. */
  runs: (RunView & { ownerSuspended: boolean })[];
  total: number;
}

async function oldestRuns(where: Prisma.RunWhereInput): Promise<RunQueue> {
  const select = { id: true, owner: { select: { suspended: true } } };
  const rows = await db.run.findMany({ where, select, orderBy: { createdAt: "asc" }, take: RUNS_SHOWN });
  const runs = await Promise.all(
    rows.map(async ({ id, owner }) => {
      const run = await getRun(id, OPERATOR);
      return run ? [{ ...run, ownerSuspended: Boolean(owner?.suspended) }] : [];
    }),
  );
  return { runs: runs.flat(), total: await db.run.count({ where }) };
}

export async function queueOverview(): Promise<{
  unapproved: RunQueue;
  active: RunQueue;
  waiting: number;
  running: number;
}> {
  const imported: Prisma.RunWhereInput = { visibility: "public", entry: { provenance: { not: "executed" } } };
  const [unapproved, active, waiting, running] = await Promise.all([
    oldestRuns({ OR: [{ approvedAt: null, OR: [ACTIVE, imported] }, { regrade: "unapproved" }] }),
    oldestRuns({ approvedAt: { not: null }, ...ACTIVE, OR: [{ regrade: null }, { regrade: "approved" }] }),
    db.trial.count({ where: { state: { in: ["waiting", "queued"] } } }),
    db.trial.count({ where: { state: { in: ["running", "scoring"] } } }),
  ]);
  return { unapproved, active, waiting, running };
}

export interface SuiteOverview {
  id: string;
  name: string;
  network: boolean;
  oracleOutputPublic: boolean;
  cases: number;
  runnable: number;
  excluded: number;
  /** Cases that some worker has prepared, and checked or run, in their present version. */
  prepared: number;
}

export function suitesOverview(): Promise<SuiteOverview[]> {
  return db.$queryRaw<SuiteOverview[]>`
    SELECT s.id, s.name, s.network, s."oracleOutputPublic", coalesce(sum(g.cases), 0)::int AS cases,
           coalesce(sum(g.cases) FILTER (WHERE g.runnable), 0)::int AS runnable,
           (SELECT count(*)::int FROM "Case" WHERE excluded IS NOT NULL AND "suiteId" = s.id) AS excluded,
           (SELECT count(*)::int FROM "Case" c WHERE c."suiteId" = s.id AND (c.id, c."taskDigest") IN (
              SELECT "caseId", "taskDigest" FROM "OracleCheck" WHERE detail -> 'unfixed' <> '[]'
              UNION ALL SELECT t."caseId", a."taskDigest" FROM "Trial" t JOIN "Attempt" a ON a."trialId" = t.id
                        WHERE t."hasPatch" AND a.sandbox IS NOT NULL)
           ) AS prepared
    FROM "Suite" s LEFT JOIN "CaseGroup" g ON g."suiteId" = s.id
    GROUP BY s.id ORDER BY s.id`;
}

const ENTRY_INCLUDE = { owner: { select: { name: true } } } satisfies Prisma.EntryInclude;

export type ModeratedEntry = Prisma.EntryGetPayload<{ include: typeof ENTRY_INCLUDE }>;

/** Those that the public can see, or could if they were not hidden. Newest first. */
export async function entriesOverview(suiteId: string, cursor = 0): Promise<Page<ModeratedEntry>> {
  const entries = await db.entry.findMany({
    where: { suiteId, OR: [{ provenance: "published" }, { runs: { some: { visibility: "public" } } }] },
    include: ENTRY_INCLUDE,
    orderBy: [{ createdAt: "desc" }, { id: "asc" }],
    skip: cursor,
    take: ENTRIES_SHOWN + 1,
  });
  return toPage(entries, ENTRIES_SHOWN, () => cursor + ENTRIES_SHOWN);
}

/** Null if the entry is not hidden. */
export async function findHiddenReason(entryId: string): Promise<string | null> {
  return (await db.entry.findUnique({ where: { id: entryId }, select: { hiddenReason: true } }))?.hiddenReason ?? null;
}
