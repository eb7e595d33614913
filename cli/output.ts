import { messageOf, Problem } from "@/lib/errors";
import { eraseProgress } from "./terminal/progress";
import { forTerminal, inert } from "./terminal/text";

export const EXIT = { ok: 0, fail: 1, error: 2 } as const;

export interface JsonOption {
  json?: boolean;
}

/** A command's result, on stdout: the value with `--json`, and otherwise the text. */
export function printResult({ json }: JsonOption, value: unknown, text: string): void {
  eraseProgress();
  process.stdout.write(`${json ? inert(JSON.stringify(value, null, 2)) : forTerminal(text, process.stdout)}\n`);
}

/** Progress and remarks go to stderr, which leaves stdout to the result. */
export function note(text: string): void {
  eraseProgress();
  process.stderr.write(`${forTerminal(text, process.stderr)}\n`);
}

export function printError(error: unknown, json: boolean): void {
  const message = messageOf(error);
  note(`faultline: ${message}`);
  if (!json) return;
  const { code, fields } = error instanceof Problem ? error : { code: "internal", fields: {} };
  printResult({ json }, { error: { code, message, fields } }, message);
}

/** Says what is being done, and every so often that it still is. */
export async function withNotice<T>(what: string, work: () => Promise<T>): Promise<T> {
  const startedAt = Date.now();
  note(`${what}…`);
  const timer = setInterval(() => note(`  still at it (${Math.round((Date.now() - startedAt) / 1000)} s)`), 15_000);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}
