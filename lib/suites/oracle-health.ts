import type { Verdict } from "@/lib/benchmarks/benchmark";
import { db, fromJson, toJson } from "@/lib/db/client";
import { capText, storableText } from "@/lib/text";

const LONGEST_LOG = 200_000;

const ORACLE_STATUSES = {
  SOUND: "The oracle failed the unfixed tree and passed the reference patch, every time.",
  FLAKY: "The oracle gave different verdicts on the same tree.",
  UNSOUND: "The oracle always passed the unfixed tree, or always failed the reference patch.",
  "NO-GOLD": "The case has no reference patch, so it is not known whether it can be passed.",
  ERROR: "The check could not be completed.",
};

export type OracleStatus = keyof typeof ORACLE_STATUSES;

/** The verdicts of repeated scorings. */
export interface OracleRuns {
  runs: number;
  unfixed: Verdict[];
  /** Null without a reference patch. */
  fixed: Verdict[] | null;
  /** What cut the check short. */
  problem?: string;
}

export interface OracleHealth extends Omit<OracleRuns, "fixed"> {
  status: OracleStatus;
  meaning: string;
  fixed: Verdict[];
  /** False once the task or the oracle has changed since. */
  current: boolean;
  checkedAt: Date;
  /** The oracle's own output, so only for those who may read that. */
  unfixedLog: string | null;
}

interface CheckedCase {
  id: number;
  taskDigest: string | null;
  oracleDigest: string | null;
}

export function oracleStatusOf({ unfixed, fixed, problem }: OracleRuns): OracleStatus {
  if (problem || unfixed.includes("ERROR") || fixed?.includes("ERROR")) return "ERROR";
  if (!fixed) return "NO-GOLD";
  if (!unfixed.includes("FAIL") || !fixed.includes("PASS")) return "UNSOUND";
  return unfixed.includes("PASS") || fixed.includes("FAIL") ? "FLAKY" : "SOUND";
}

/** Earlier checks stay on record. */
export async function recordOracleCheck(
  checked: CheckedCase,
  runs: OracleRuns,
  unfixedLog: string | null,
): Promise<void> {
  await db.oracleCheck.create({
    select: { id: true },
    data: {
      caseId: checked.id,
      taskDigest: checked.taskDigest ?? "",
      oracleDigest: checked.oracleDigest ?? "",
      status: oracleStatusOf(runs),
      detail: toJson(runs),
      unfixedLog: unfixedLog && storableText(capText(unfixedLog, LONGEST_LOG)),
    },
  });
}

/** The newest check of a case, or null if it was never validated. */
export async function oracleHealthOf({ id, taskDigest, oracleDigest }: CheckedCase): Promise<OracleHealth | null> {
  const check = await db.oracleCheck.findFirst({ where: { caseId: id }, orderBy: { id: "desc" } });
  if (!check) return null;
  const runs = fromJson<OracleRuns>(check.detail);
  const status = check.status as OracleStatus;
  return {
    ...runs,
    fixed: runs.fixed ?? [],
    status,
    meaning: ORACLE_STATUSES[status],
    current: check.taskDigest === taskDigest && check.oracleDigest === oracleDigest,
    checkedAt: check.createdAt,
    unfixedLog: check.unfixedLog,
  };
}
