import type { Benchmark, Score, ScoreContext, Work } from "@/lib/benchmarks/benchmark";
import { db } from "@/lib/db/client";
import { publish } from "@/lib/db/events";
import { messageOf } from "@/lib/errors";
import { oracleStatusOf, recordOracleCheck, type OracleRuns, type OracleStatus } from "@/lib/suites/oracle-health";
import type { Step } from "@/lib/trajectories/step";
import type { ManagedHost } from "@/worker/sandboxes";
import { withScoreContext } from "./case-context";

export interface Validation extends OracleRuns {
  case: string;
  status: OracleStatus;
}

export interface ValidationOptions {
  /** Scorings of each tree. */
  runs: number;
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

/** A patch that came with nothing else. */
export function workOfPatch(patch: Buffer): Work {
  return { patch, skipped: [], outside: [], task: null, exit: "unknown", reply: null, steps: [] };
}

/** Plays the `reference` baseline, so that the check covers the whole way of a trial. Null if the case has none. */
async function referenceWork(benchmark: Benchmark, context: ScoreContext): Promise<Work | null> {
  const script = await benchmark.script("reference", context);
  if (!script) return null;
  const { sandbox, workspace, task } = await benchmark.stage({ ...context, network: false, model: null });
  const tracker = await sandbox.track(workspace);
  const timeoutMs = benchmark.info.standardLimits.commandSeconds * 1000;
  const steps: Step[] = [];
  for (const { text, command } of script.steps) {
    const result = await sandbox.exec(command, { timeoutMs, signal: context.signal });
    // Its output names the files of the fix, and a check's result is public.
    if (result.kind === "timedOut" || result.code !== 0) throw new Error("The reference patch does not apply.");
    const actions = [{ tool: "bash", command, output: result.output, exitCode: 0 }];
    steps.push({ number: steps.length + 1, text, actions, changes: await tracker.sinceLast() });
  }
  const extraction = await tracker.extract();
  await sandbox.dispose();
  return { ...extraction, task, steps, exit: "submitted", reply: script.reply ?? null };
}

/** Scores the unfixed and the fixed tree, each time in a fresh copy, and stores what that says of the oracle. */
export async function validateCase(
  host: ManagedHost,
  benchmark: Benchmark,
  caseId: number,
  { runs, timeoutSeconds, signal }: ValidationOptions,
): Promise<Validation> {
  const row = await db.case.findUniqueOrThrow({ where: { id: caseId } });
  const result: OracleRuns = { runs, unfixed: [], fixed: null };
  let unfixedLogs: Score["logs"] | undefined;
  try {
    await withScoreContext(host, row, { mode: benchmark.info.modes[0]?.id ?? "", signal }, async (context) => {
      const score = (work: Work): Promise<Score> =>
        benchmark.score(work, { ...context, oracle: { runs: 1, timeoutSeconds } });
      for (let run = 0; run < runs; run++) {
        const { verdict, logs } = await score(workOfPatch(Buffer.alloc(0)));
        result.unfixed.push(verdict);
        if (verdict === "ERROR" || !unfixedLogs) unfixedLogs = logs;
      }
      const reference = await referenceWork(benchmark, context);
      if (!reference) return;
      result.fixed = [];
      for (let run = 0; run < runs; run++) result.fixed.push((await score(reference)).verdict);
    });
  } catch (error) {
    result.problem = messageOf(error);
  }
  signal?.throwIfAborted();
  await recordOracleCheck(row, result, unfixedLogs?.at(-1)?.text ?? null);
  await publish({ type: "board", suiteId: row.suiteId });
  return { case: row.name, status: oracleStatusOf(result), ...result };
}
