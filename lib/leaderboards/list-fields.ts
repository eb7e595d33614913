import type { BenchmarkInfo } from "@/lib/benchmarks/benchmark";
import type { TrialView } from "@/lib/runs/trial-views";
import type { RunView } from "@/lib/runs/views";
import type { CaseTrial } from "./catalogue";
import type { RecentRun } from "./recent-runs";
import type { Fields } from "./sheet";

// The columns that lists of runs and of trials are downloaded with.

export const RECENT_RUN_FIELDS: Fields<RecentRun> = {
  run: ({ id }) => id,
  name: ({ name }) => name,
  suite: ({ suite }) => suite,
  finished: ({ finished }) => finished,
  passed: ({ passed }) => passed,
  judged: ({ judged }) => judged,
  provenance: ({ provenance }) => provenance,
  submitted: ({ createdAt }) => createdAt.toISOString(),
};

export const RUN_FIELDS: Fields<RunView> = {
  run: ({ id }) => id,
  name: ({ name }) => name,
  model: ({ model }) => model,
  agent: ({ agent }) => agent,
  variant: ({ variant }) => variant,
  suite: ({ suite }) => suite,
  status: ({ status }) => status,
  ranked: ({ ranked }) => ranked,
  visibility: ({ visibility }) => visibility,
  trials: ({ trials }) => trials.total,
  passed: ({ trials }) => trials.pass,
  failed: ({ trials }) => trials.fail,
  errors: ({ trials }) => trials.error,
  "cost usd": ({ costUsd }) => costUsd,
  provenance: ({ provenance }) => provenance,
  submitted: ({ createdAt }) => createdAt,
  by: ({ owner }) => owner?.name,
  excluded: ({ trials }) => trials.excluded,
};

export function flaggedMetrics(
  { metrics }: BenchmarkInfo,
  { flags, findings }: Pick<TrialView, "flags" | "findings">,
): BenchmarkInfo["metrics"] {
  return metrics.filter(({ id }) => flags[id] || findings.some(({ metric }) => metric === id));
}

export const CASE_TRIAL_FIELDS: Fields<CaseTrial> = {
  trial: ({ id }) => id,
  run: ({ run }) => run.name,
  mode: ({ mode }) => mode,
  repeat: ({ repeat }) => repeat,
  verdict: ({ verdict }) => verdict,
  steps: ({ steps }) => steps,
  "cost usd": ({ costUsd }) => costUsd,
};
