import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { OPERATOR } from "@/lib/accounts/viewer";
import { parseRunConfig } from "@/lib/runs/config";
import { submitRuns } from "@/lib/runs/submit";
import { db } from "@/lib/storage/client";
import { FIX } from "@/test/instant-suite";
import { spawnFaultline } from "@/test/process";
import { type ScriptedAnswer, type ScriptedModel, startScriptedModel, SUBMIT } from "@/test/scripted-model";
import { withSandboxHost } from "@/worker/scheduling/presence";

export const SUITE = "instant";

export const OUTPUT_BYTES = 4096;
const BYTES_PER_TOKEN = 4;

/** Other code each time, since repeated text would cost next to nothing to store and to index. */
export const printCode = (turn: number, file = "/usr/lib/python3*/_pydecimal.py"): string =>
  `dd bs=${OUTPUT_BYTES} count=1 skip=${500 * turn} iflag=skip_bytes status=none < ${file}`;

/** How a harness wants to be told a command, or with null that the work is done. */
export type Dialect = (command: string | null) => ScriptedAnswer;

export interface Play {
  steps: number;
  delayMs?: number;
  dialect?: Dialect;
  /** Awaited before each trial's last command. */
  beforeFix?: () => Promise<void>;
  /** For a single trial: once it is past both, it is brought to its end, whatever steps remain. */
  cut?: { steps: number; milliseconds: number };
}

export interface TimedModel extends ScriptedModel {
  /** From the first call to the last, over the steps between: all that a harness does in a step. */
  millisecondsPerStep(firstSteps?: number): number;
  stepsPlayed(): number;
}

/** A model that prints 4 kB in each step, fixes the bug in the last but one, and then submits. */
export async function startTimedModel(play: Play): Promise<TimedModel> {
  const { delayMs, beforeFix, cut, dialect = (command) => (command ? { command } : SUBMIT) } = play;
  let { steps } = play;
  const arrivals: number[] = [];
  const model = await startScriptedModel(
    async ({ turn, text }) => {
      const now = performance.now();
      if (turn < steps) arrivals.push(now);
      if (cut && turn >= cut.steps && now - (arrivals[0] ?? now) > cut.milliseconds) steps = Math.min(steps, turn + 2);
      if (turn === steps - 2) {
        if (text.length < 0.8 * OUTPUT_BYTES * (turn - 1)) throw new Error("The steps' output did not come back.");
        await beforeFix?.();
      }
      const command = turn < steps - 2 ? printCode(turn) : turn < steps - 1 ? FIX : null;
      const tokens = { input: Math.round(text.length / BYTES_PER_TOKEN), cached: 0, output: 100 };
      return { ...dialect(command), tokens, delayMs };
    },
    { keepRequests: false },
  );
  return {
    ...model,
    stepsPlayed: () => steps,
    millisecondsPerStep(firstSteps) {
      const times = arrivals.slice(0, firstSteps);
      return ((times.at(-1) ?? NaN) - (times[0] ?? NaN)) / (times.length - 1);
    },
  };
}

/** Runs the trials through the whole pipeline, and throws unless each passed with all its steps stored. */
export async function runTrials({ baseUrl }: ScriptedModel, trials: number, steps: number): Promise<void> {
  const model = { provider: "openai-compatible", name: "scripted", baseUrl, price: { input: 0.01, output: 0.01 } };
  const config = { suite: SUITE, modes: ["symptom"], repeats: trials, model, agent: { kind: "mini" } };
  const [runId] = await submitRuns(parseRunConfig(config), OPERATOR);
  while (await db.run.count({ where: { id: runId, finishedAt: null } })) await sleep(100);
  const passed = await db.trial.count({ where: { runId, verdict: "PASS", steps } });
  if (passed === trials) return;
  const failed = await db.trial.findFirst({ where: { runId, verdict: { not: "PASS" } } });
  throw new Error(`Only ${passed} of ${trials} trials passed with ${steps} steps. ${failed?.reason ?? ""}`);
}

export function readPeakMegabytes(pid: number | undefined): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** Starts a real worker on Docker, and warms it with one short trial, which also prepares the case. */
export async function withDockerWorker<T>(slots: number, work: (pid: number | undefined) => Promise<T>): Promise<T> {
  process.env.FAULTLINE_SANDBOX = "docker";
  const worker = spawnFaultline(["worker", "--json", "--slots", String(slots)]);
  const model = await startTimedModel({ steps: 3 });
  try {
    await worker.ready();
    await runTrials(model, 1, 3);
    return await work(worker.child.pid);
  } finally {
    await Promise.all([model.close(), worker.stop()]);
    await withSandboxHost((host) => host.prune());
  }
}
