import type { Score } from "@/lib/benchmarks/benchmark";
import { getBenchmark } from "@/lib/benchmarks/registry";
import { parsePatch } from "@/lib/patches/parse";
import type { SkippedFile } from "@/lib/patches/patch";
import { blobs } from "@/lib/storage/blobs";
import { db } from "@/lib/storage/client";
import type { Prisma } from "@/lib/storage/generated/client";
import type { Exit } from "@/lib/trajectories/exit";
import type { FailureClass } from "./failure-classes";

const BATCH = 50;
const PATCH_BYTES = 4 * 2 ** 20;
const LOOP = { lastSteps: 40, longestRound: 3, rounds: 4 };

const CLASS_BY_EXIT: Partial<Record<Exit, FailureClass>> = {
  step_limit: "out_of_steps",
  cost_limit: "out_of_money",
  run_cost_limit: "out_of_money",
  time_limit: "out_of_time",
  context_overflow: "out_of_context",
  format_errors: "malformed",
};

interface Failed extends Pick<Score, "reason" | "flags"> {
  scoringId: number;
  caseId: number;
  benchmark: string;
  isSameTask: boolean;
  exit: Exit;
  patch: Uint8Array | null;
  skipped: SkippedFile[] | null;
  /** A digest of each of its last steps' commands and output. */
  steps: string[];
}

function hasLoop(steps: string[]): boolean {
  for (let length = 1; length <= LOOP.longestRound; length++) {
    let repeated = 0;
    for (const [index, step] of steps.entries()) {
      repeated = step === steps[index - length] ? repeated + 1 : 0;
      if (repeated >= length * (LOOP.rounds - 1)) return true;
    }
  }
  return false;
}

function classifyTree(trial: Failed, reference: string[] | null): FailureClass {
  const said = getBenchmark(trial.benchmark).failures?.classify(trial);
  if (said && said !== "not_judged") return said;
  if (!trial.patch || reference?.length === 0) return "other";
  const changed = [
    ...parsePatch(Buffer.from(trial.patch)).map(({ path, renamedFrom }) => renamedFrom ?? path),
    ...(trial.skipped ?? []).map(({ path }) => path),
  ];
  if (changed.length === 0) return "no_change";
  if (said) return "other";
  if (!reference || !trial.isSameTask) return "wrong_change";
  return reference.some((path) => changed.includes(path)) ? "wrong_fix" : "wrong_files";
}

async function loadReference({ caseId, benchmark }: Failed): Promise<string[] | null> {
  const { spec } = await db.case.findUniqueOrThrow({ where: { id: caseId }, select: { spec: true } });
  return (spec && (await getBenchmark(benchmark).failures?.referenceFiles(spec, blobs))) || null;
}

function loadFailed(ids: string[]): Promise<Failed[]> {
  return db.$queryRaw<Failed[]>`
    SELECT s.id AS "scoringId", s.reason, s.flags, t."caseId", u.benchmark, a.exit, p.skipped,
           substring(p.bytes FOR ${PATCH_BYTES}::int) AS patch,
           (a."taskDigest" <> c."taskDigest") IS NOT TRUE AS "isSameTask",
           ARRAY(
             SELECT md5((step_texts(data, 'command') || step_texts(data, 'output'))::text)
             FROM (SELECT data FROM "Step" WHERE "trajectoryId" = j.id ORDER BY number DESC LIMIT ${LOOP.lastSteps}) last
             WHERE data -> 'actions' <> '[]') AS steps
    FROM "Trial" t JOIN "Scoring" s ON s.id = t."scoringId" JOIN "Attempt" a ON a.id = s."attemptId"
    JOIN "Case" c ON c.id = t."caseId" JOIN "Suite" u ON u.id = c."suiteId"
    LEFT JOIN "Patch" p ON p."attemptId" = a.id LEFT JOIN "Trajectory" j ON j."attemptId" = a.id
    WHERE t.id = ANY(${ids}::uuid[])`;
}

/** Works out the classes of the failed trials among `"Trial" t` that have none yet. A scoring never changes, so once. */
export async function diagnoseTrials(where: Prisma.Sql): Promise<void> {
  const missing = await db.$queryRaw<{ id: string }[]>`
    SELECT t.id FROM "Trial" t
    WHERE ${where} AND t.verdict = 'FAIL' AND NOT EXISTS (SELECT FROM "Diagnosis" WHERE "scoringId" = t."scoringId")`;
  const references = new Map<number, string[] | null>();
  for (let start = 0; start < missing.length; start += BATCH) {
    const rows = [];
    for (const trial of await loadFailed(missing.slice(start, start + BATCH).map(({ id }) => id))) {
      if (!references.has(trial.caseId)) references.set(trial.caseId, await loadReference(trial));
      const tree = classifyTree(trial, references.get(trial.caseId) ?? null);
      const ending = [CLASS_BY_EXIT[trial.exit], hasLoop(trial.steps) && "looped"].filter(Boolean);
      const blind = tree === "wrong_files" || tree === "wrong_fix" ? "wrong_change" : tree;
      rows.push({ id: trial.scoringId, blind: [blind, ...ending], knowing: [tree, ...ending] });
    }
    // The join passes over a run that was deleted meanwhile.
    await db.$executeRaw`
      INSERT INTO "Diagnosis" ("scoringId", classes, "referenceClasses")
      SELECT id, blind, knowing
      FROM jsonb_to_recordset(${JSON.stringify(rows)}::jsonb) AS found (id int, blind text[], knowing text[])
      JOIN "Scoring" USING (id) ORDER BY id FOR KEY SHARE OF "Scoring" ON CONFLICT DO NOTHING`;
  }
}
