import { InvalidArgumentError } from "commander";
import type { ManagedHost } from "@/worker/sandboxes";
import { withLocalInstance } from "./local";
import { note } from "./output";

const SETTLE_MS = 500;
const MOST_RUNS = 1000;
const LONGEST_TIMEOUT_SECONDS = 24 * 3600;

export interface OracleOptions {
  runs?: number;
  timeout?: number;
}

export function parseRuns(text: string): number {
  const runs = Number(text);
  if (Number.isInteger(runs) && runs >= 1 && runs <= MOST_RUNS) return runs;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_RUNS}.`);
}

export function parseTimeout(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give seconds, above 0 and up to ${LONGEST_TIMEOUT_SECONDS}.`);
}

/** Opens the local instance and a sandbox host. Says what is being prepared, and clears up after Ctrl-C. */
export function withOracleHost<T>(work: (host: ManagedHost, signal: AbortSignal) => Promise<T>): Promise<T> {
  const interrupted = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => interrupted.abort(new Error("Interrupted.")));
  let pending: NodeJS.Timeout | undefined;
  // Each step waits for the one that it builds on, so the one at work is the last, once the list has settled.
  const announce = (labels: string[]): void => {
    clearTimeout(pending);
    if (labels.length > 0) pending = setTimeout(() => note(`Preparing ${labels.at(-1)}…`), SETTLE_MS);
  };
  return withLocalInstance(async () => {
    const { withSandboxHost } = await import("@/worker/presence");
    return withSandboxHost((host) => work(host, interrupted.signal), announce);
  });
}
