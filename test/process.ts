import { type ChildProcess, spawn, type SpawnOptionsWithoutStdio } from "node:child_process";
import { once } from "node:events";
import path from "node:path";

const BIN = path.resolve(import.meta.dirname, "../bin/faultline.mjs");

type Env = Record<string, string | undefined>;
type Output = { stdout: string; stderr: string };
type Ending = Output & { code: number | null; signal: string | null };

export interface FaultlineProcess {
  child: ChildProcess;
  output: Output;
  ended: Promise<Ending>;
  /** The JSON value that a long-running command prints once it is ready. */
  ready(): Promise<Record<string, string>>;
  stop(signal?: NodeJS.Signals): Promise<Ending>;
}

/** Starts the real `faultline` command. A variable that is undefined in `env` is left out. */
export function spawnFaultline(
  args: string[],
  env: Env = {},
  { bin = BIN, wrapper = [], ...options }: SpawnOptionsWithoutStdio & { bin?: string; wrapper?: string[] } = {},
): FaultlineProcess {
  const [program = "", ...rest] = [...wrapper, process.execPath, bin, ...args];
  const child = spawn(program, rest, { env: { ...process.env, ...env }, ...options });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const ended = once(child, "close").then(([code, signal]) => ({ code, signal, ...output }));
  return {
    ...{ child, output, ended },
    ready: () =>
      new Promise((resolve, reject) => {
        const check = () => output.stdout.endsWith("\n}\n") && resolve(JSON.parse(output.stdout));
        child.stdout.on("data", check);
        check();
        ended.then(() => reject(new Error(`faultline ${args.join(" ")} ended early:\n${output.stderr}`)));
      }),
    stop(signal = "SIGINT") {
      child.kill(signal);
      return ended;
    },
  };
}

/** Runs it to its end, and gives its exit code and output. */
export function faultline(args: string[], env?: Env, options?: SpawnOptionsWithoutStdio): Promise<Ending> {
  return spawnFaultline(args, env, options).ended;
}
