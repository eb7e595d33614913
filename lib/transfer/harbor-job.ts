import fs from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import type { Verdict } from "@/lib/benchmarks/benchmark";
import { summaryLine } from "@/lib/benchmarks/ddbench/oracle";
import { HARBOR_PATCH, HARBOR_REASON } from "@/lib/benchmarks/harbor-task";
import type { ImportedRun, ImportedTrial } from "@/lib/benchmarks/imported-run";
import { Problem } from "@/lib/support/errors";
import { kindAt } from "@/lib/support/file-tree";
import { plural } from "@/lib/support/text";
import type { Exit } from "@/lib/trajectories/exit";
import { readTrajectories } from "@/lib/trajectories/read";
import type { ReadTrajectory } from "@/lib/trajectories/trajectory";
import { parseTaskName } from "./harbor-tasks";
import { noteLeftOut } from "./import-trajectories";
import { ArchiveReader, inFile, readWhole } from "./read-archive";

// Harbor leaves a folder for each job, and in it one for each trial.

/** Trials are looked for this far down, which allows for a folder of folders of jobs. */
const DEPTH = 3;
const BASELINES = ["oracle", "nop"];

/** The exceptions that are the agent's own doing, after which its tree counts. Any other is an ERROR. */
const AGENT_EXITS = new Map<string, Exit>([
  ["AgentTimeoutError", "time_limit"],
  ["NonZeroAgentExitCodeError", "crashed"],
  ...["ContextWindow", "ContextLength", "OutputToken", "OutputLength"].map(
    (limit) => [`${limit}ExceededError`, "context_overflow"] as const,
  ),
  ["AgentSafetyRefusalError", "unknown"],
  ["ContentPolicyViolationError", "unknown"],
]);

/** The provider's faults, after which Harbor still runs the verifier. */
const PROVIDER_FAULT = /Api|Model|Authentication|NetworkConnection/;

const count = z.int32().nonnegative().nullish();

const TrialResult = z.object({
  task_name: z.string(),
  trial_name: z.string(),
  agent_info: z.object({
    name: z.string(),
    version: z.string().nullish(),
    model_info: z.object({ name: z.string() }).nullish(),
  }),
  agent_result: z
    .object({
      ...{ n_input_tokens: count, n_cache_tokens: count, n_output_tokens: count },
      cost_usd: z.number().nonnegative().nullish(),
    })
    .nullish(),
  agent_execution: z.object({}).nullish(),
  verifier: z.object({}).nullish(),
  verifier_result: z.object({ rewards: z.record(z.string(), z.number()).nullish() }).nullish(),
  exception_info: z
    .object({ exception_type: z.string(), exception_message: z.string(), exception_traceback: z.string().nullish() })
    .nullish(),
  started_at: z.string().nullish(),
});
type TrialResult = z.infer<typeof TrialResult>;

export interface HarborJobs {
  /** One for each job, agent and model. Empty if no trial is of a task that was exported here. */
  runs: ImportedRun[];
  /** The tasks of the other trials. */
  otherTasks: string[];
}

async function bytesAt(...parts: string[]): Promise<Buffer | undefined> {
  const file = path.join(...parts);
  return (await kindAt(file)) === "file" ? readWhole(file) : undefined;
}

/** The text is searched and not parsed, so that a damaged trial is refused and not passed over. */
async function isTrial(folder: string): Promise<boolean> {
  for (const name of ["config.json", "result.json"]) {
    const text = (await bytesAt(folder, name))?.toString("latin1").replaceAll("\0", "") ?? "";
    if (text.includes('"trial_name"') && !text.includes('"n_total_trials"')) return true;
  }
  return false;
}

/** Never looks inside a trial, where an agent can write. */
async function findTrials(root: string, folder = ".", depth = DEPTH): Promise<string[]> {
  if (await isTrial(path.join(root, folder))) return [folder];
  const found: string[] = [];
  for (const entry of depth > 0 ? await fs.readdir(path.join(root, folder), { withFileTypes: true }) : []) {
    if (entry.isDirectory()) found.push(...(await findTrials(root, path.join(folder, entry.name), depth - 1)));
  }
  return found;
}

/** An agent that summarises its history may go on in further files. One that is killed may leave a torn one. */
async function readSteps(root: string, folder: string, warnings: string[]): Promise<ReadTrajectory | undefined> {
  const parts: ReadTrajectory[] = [];
  for (let part = 0; ; part++) {
    const file = path.join(folder, "agent", part === 0 ? "trajectory.json" : `trajectory.cont-${part}.json`);
    try {
      const bytes = await bytesAt(root, file);
      if (!bytes) break;
      parts.push(...readTrajectories(bytes));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      warnings.push(`${file} was left out. ${error.message}`);
      break;
    }
  }
  noteLeftOut({ file: path.join(folder, "agent"), trajectories: parts.slice(-1) }, warnings);
  const steps = parts.flatMap((part) => part.steps).map((step, index) => ({ ...step, number: index + 1 }));
  return parts[0] && { ...parts[0], steps };
}

/** Harbor records only a trial's first exception, and not where it arose. */
function findExit(result: TrialResult): Exit {
  const { exception_info: exception, verifier, verifier_result: verified } = result;
  if (!exception) return "submitted";
  const exit = AGENT_EXITS.get(exception.exception_type);
  // A failed installation raises what a crash does, and so does an agent whose model never answered.
  const neverBegan = result.agent_execution === null || result.agent_result?.n_output_tokens === 0;
  if (exit === "crashed" && neverBegan) return "error";
  const isVerifiers = verifier && !verified && !PROVIDER_FAULT.test(exception.exception_type);
  return exit ?? (isVerifiers ? "submitted" : "error");
}

/** Null if the job was run with no verifier. `stated` is the verifier's own reason. */
function judge(result: TrialResult, exit: Exit, stated?: string): { verdict: Verdict; reason: string } | null {
  const reward = result.verifier_result?.rewards?.reward;
  const exception = result.exception_info?.exception_type;
  if (exit === "time_limit") {
    return { verdict: "FAIL", reason: "The agent ran out of time, which is a FAIL whatever the reward." };
  }
  if (exit !== "error" && (reward === 0 || reward === 1)) {
    return { verdict: reward ? "PASS" : "FAIL", reason: stated ?? `Harbor's verifier gave a reward of ${reward}.` };
  }
  if (exception) {
    const reason = [exit !== "error" && stated, `Harbor recorded ${exception}.`].filter(Boolean).join(" ");
    return { verdict: "ERROR", reason };
  }
  return result.verifier_result ? { verdict: "ERROR", reason: "Harbor's verifier gave no reward of 0 or 1." } : null;
}

async function readTrial(
  root: string,
  folder: string,
  result: TrialResult,
  warnings: string[],
): Promise<Omit<ImportedTrial, "case">> {
  const read = (file: string): Promise<Buffer | undefined> =>
    inFile(path.join(folder, file), () => bytesAt(root, folder, file));
  const { agent_result: spent, exception_info: exception, trial_name: name } = result;
  const exit = findExit(result);
  const judged = judge(result, exit, (await read(path.relative("/logs", HARBOR_REASON)))?.toString().trim());
  const output = (await read("verifier/test-stdout.txt"))?.toString();
  const trajectory = await readSteps(root, folder, warnings);
  const { n_input_tokens: input, n_cache_tokens: cached, n_output_tokens: written } = spent ?? {};
  const message = exception && `${exception.exception_type}: ${exception.exception_message}`;
  return {
    exit,
    exitDetail: exception ? [message, exception.exception_traceback].filter(Boolean).join("\n\n") : undefined,
    // As in a trial that is run here, work that a provider or a machine cut short is not scored.
    patch: exit === "error" ? undefined : await read(path.join("artifacts", HARBOR_PATCH)),
    result: judged
      ? {
          ...judged,
          logs: output
            ? [{ kind: "oracle", title: "Harbor's verifier", text: output, decidingLine: summaryLine(output) }]
            : [],
          detail: { harbor_trial: name, rewards: result.verifier_result?.rewards ?? null },
        }
      : undefined,
    // Agents record 0 for a model whose price they do not know.
    costUsd: spent?.cost_usd || trajectory?.costUsd || undefined,
    tokens: input ? { input, cached: cached ?? 0, output: written ?? 0 } : (trajectory?.tokens ?? undefined),
    trajectory: trajectory && { format: trajectory.format, opening: trajectory.opening, steps: trajectory.steps },
  };
}

/** Null if the folder holds no trial of Harbor's. */
export async function readHarborJobs(root: string): Promise<HarborJobs | null> {
  const folders = await findTrials(root);
  if (folders.length === 0) return null;
  const finished: [string, TrialResult][] = [];
  for (const folder of folders.sort()) {
    const file = path.join(folder, "result.json");
    if (await kindAt(path.join(root, file)))
      finished.push([folder, await new ArchiveReader(root).json(file, TrialResult)]);
  }
  const unfinished = folders.length - finished.length;
  const warnings = unfinished > 0 ? [`Left out ${plural(unfinished, "trial")} that Harbor had not finished.`] : [];

  const runs = new Map<string, ImportedRun>();
  const otherTasks = new Set<string>();
  finished.sort(([, a], [, b]) => (a.started_at ?? "").localeCompare(b.started_at ?? ""));
  for (const [folder, result] of finished) {
    const task = parseTaskName(result.task_name);
    if (!task) {
      otherTasks.add(result.task_name);
      continue;
    }
    const { name: agent, version, model_info: modelInfo } = result.agent_info;
    const baseline = BASELINES.includes(agent);
    const model = baseline ? null : (modelInfo?.name ?? null);
    const key = JSON.stringify([path.dirname(folder), agent, model]);
    const setUp = { name: `${model ?? agent} under Harbor`, model, agent, baseline, variant: "under Harbor" };
    const run: ImportedRun = runs.get(key) ?? { ...setUp, trials: [], warnings };
    runs.set(key, run);
    // Harbor learns the version only once the agent is installed.
    if (version && version !== "unknown") run.agentVersion ??= version;
    const earlier = run.trials.filter((other) => other.case === task.case && other.mode === task.mode);
    run.trials.push({ ...task, repeat: earlier.length + 1, ...(await readTrial(root, folder, result, warnings)) });
  }
  const [other] = otherTasks;
  if (other) warnings.push(`Left out the trials of ${plural(otherTasks.size, "other task")}, such as "${other}".`);
  return { runs: [...runs.values()], otherTasks: [...otherTasks] };
}
