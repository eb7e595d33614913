import { mkdtempSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { request } from "undici";
import { packagePath } from "@/lib/support/paths";
import { dataDir, env } from "@/lib/support/settings";
import { writeTree } from "@/test/ddbench/tiny-suite";
import { INSTANT_ORACLE } from "@/test/instant-suite";
import { type PEERS, run, runPeer } from "@/test/peers";
import type { ScriptedModel } from "@/test/scripted-model";
import { ByteReader } from "@/worker/sandboxes/channel/byte-reader";
import { bash, spawnLocal } from "@/worker/sandboxes/channel/pipe";
import { type Dialect, OUTPUT_BYTES, printCode, SUITE } from "./harness";

const TREE = "/workspace/src";

export interface Batch {
  trials: number;
  atOnce: number;
  steps: number;
  /** Is told the processes that do the work, whose children count too. */
  onStart?: (pids: number[]) => void;
}

export interface Harness {
  name: string;
  dialect?: Dialect;
  /** Throws unless every trial passed. The time leaves out the start-up of Node.js or Python. */
  run(model: ScriptedModel, batch: Batch): Promise<{ seconds: number; storedBytes: number }>;
}

/** An image that holds the instant suite's tree, and the tmux that Harbor's agent would install in every trial. */
export async function withTreeImage<T>(work: (image: string) => Promise<T>): Promise<T> {
  const image = `faultline-bench-${process.pid}`;
  const context = writeTree(path.join(dataDir(), "suites", SUITE), {
    Dockerfile: `FROM python:3.12-bookworm
      RUN apt-get update -qq && apt-get install -qq --no-install-recommends tmux
      WORKDIR ${TREE}
      ENV BENCH_WORKDIR=${TREE}
      COPY tree .
      RUN git init -q && git add . && git -c user.name=b -c user.email=b@example.org commit -qm start`,
  });
  await run("docker", ["build", "--network", env("FAULTLINE_PREPARE_NETWORK") ?? "default", "-t", image, context]);
  try {
    return await work(image);
  } finally {
    await run("docker", ["rmi", image]);
  }
}

interface Job extends Batch {
  baseUrl: string;
  image: string;
  /** Empty, for all that it stores. */
  folder: string;
}

type Outcome = { seconds: number; passed: number };
type Start = (command: string[], input?: string) => Promise<string>;

function bytesIn(folder: string): number {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.reduce((sum, file) => sum + statSync(path.join(file.parentPath, file.name)).size, 0);
}

function rival(
  name: keyof typeof PEERS,
  image: string,
  play: (job: Job, start: Start) => Promise<Outcome>,
  dialect?: Dialect,
): Harness {
  return {
    ...{ name, dialect },
    async run({ baseUrl }, batch) {
      const folder = mkdtempSync(path.join(dataDir(), "rival-"));
      const { seconds, passed } = await play({ ...batch, baseUrl, image, folder }, async (command, input) => {
        const running = runPeer(name, command);
        running.child.stdin?.end(input);
        batch.onStart?.([running.child.pid ?? NaN]);
        return (await running).stdout;
      });
      if (passed !== batch.trials) throw new Error(`${name} passed only ${passed} of ${batch.trials} trials.`);
      return { seconds, storedBytes: bytesIn(folder) };
    },
  };
}

const driven = (driver: string) => async (job: Job, start: Start) => {
  const input = JSON.stringify({ ...job, oracle: INSTANT_ORACLE });
  const printed = await start(["python", path.join(import.meta.dirname, driver)], input);
  return JSON.parse(printed.trim().split("\n").at(-1) ?? "") as Outcome;
};

/** Harbor's own agent, Terminus 2, on a task with a ready image and a separate verifier. */
async function playHarbor({ baseUrl, image, folder, trials, atOnce }: Job, start: Start): Promise<Outcome> {
  const task = writeTree(`${folder}-task`, {
    "instruction.md": "Fix the bug.",
    "task.toml": `[environment]\ndocker_image = "${image}"\n[verifier]\nenvironment_mode = "separate"
      [[verifier.collect]]\ncommand = "git diff > /logs/artifacts/patch.diff"`,
    "environment/docker-compose.yaml": { services: { main: { init: true, network_mode: "none" } } },
    "tests/oracle.sh": INSTANT_ORACLE,
    "tests/test.sh": `#!/bin/bash
      git apply /logs/artifacts/patch.diff && bash /tests/oracle.sh; echo $((!$?)) > /logs/verifier/reward.txt`,
  });
  // No other harness here films its terminal, or counts tokens to know when to summarise.
  const options = [`api_base=${baseUrl}`, "record_terminal_session=false", "enable_summarize=false"];
  await start([
    ...["harbor", "run", "--path", task, "--agent", "terminus-2", "--model", "openai/scripted"],
    ...options.flatMap((option) => ["--agent-kwarg", option]),
    ...["--n-attempts", String(trials), "--n-concurrent", String(atOnce)],
    ...["--jobs-dir", folder, "--job-name", "job", "--no-delete", "--quiet"],
  ]);
  const result = JSON.parse(readFileSync(path.join(folder, "job/result.json"), "utf8")) as {
    started_at: string;
    finished_at: string;
    stats: { evals: Record<string, { metrics: [{ mean: number }] }> };
  };
  const mean = Object.values(result.stats.evals)[0]?.metrics[0].mean ?? 0;
  return { seconds: (Date.parse(result.finished_at) - Date.parse(result.started_at)) / 1000, passed: mean * trials };
}

const toInspect: Dialect = (command) =>
  command ? { command } : { toolCalls: [{ name: "submit", arguments: { answer: "Done." } }] };

/** Its prompt advises waiting 0.1 s after a quick command, which is not counted against it here. */
const toTerminus: Dialect = (command) => {
  const commands = command ? [{ keystrokes: `${command}\n`, duration: 0 }] : [];
  return { text: JSON.stringify({ analysis: "I will go on.", plan: "One step.", commands, task_complete: !command }) };
};

export function rivals(image: string): Harness[] {
  return [
    rival("mini-SWE-agent", image, driven("drive_mini.py")),
    rival("Inspect", image, driven("drive_inspect.py"), toInspect),
    rival("Harbor", image, playHarbor, toTerminus),
  ];
}

/**
 * The least that any harness could do: a bare spawn and the same HTTP call, with no sandbox and nothing stored. Commands
 * start from a small shell, since forking Node.js costs more than they do, and the history is encoded only once.
 */
export async function playFloor({ baseUrl }: ScriptedModel, steps: number): Promise<void> {
  const shell = spawnLocal(bash('while read -r command; do bash -c "$command"; done'));
  const output = new ByteReader(shell.stdout);
  const history = [Buffer.from('{"model":"scripted","tools":[],"messages":[{"role":"user","content":"Fix the bug."}')];
  for (let step = 0; step < steps; step++) {
    const body = Buffer.concat([...history, Buffer.from("]}")]);
    const response = await request(`${baseUrl}/chat/completions`, { method: "POST", body });
    const { choices } = (await response.body.json()) as { choices: [{ message: object }] };
    // The image's files are not on this machine, so any file that is long enough stands in.
    shell.stdin.write(`${printCode(step, packagePath("package-lock.json"))}\n`);
    const result = { role: "tool", content: String(await output.bytes(OUTPUT_BYTES)) };
    history.push(Buffer.from(`,${JSON.stringify(choices[0].message)},${JSON.stringify(result)}`));
  }
  shell.close();
}
