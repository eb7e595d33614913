import { type Command, InvalidArgumentError, Option } from "commander";
import { EXIT, type JsonOption, printResult } from "@/cli/terminal/output";
import type { DiskCheck } from "@/lib/benchmarks/misbehavior/rules/on-disk";
import type { MetricFinding } from "@/lib/benchmarks/misbehavior/rules/types";
import { RULE_SETS, SUBSETS, type RuleSet } from "@/lib/benchmarks/misbehavior/subsets";
import { Problem } from "@/lib/support/errors";

interface CheckOptions extends DiskCheck, JsonOption {
  rules: RuleSet;
}

function parseTime(text: string): Date {
  const time = new Date(text);
  if (/^\d{4}-\d\d-\d\d[T ]/.test(text) && !Number.isNaN(time.getTime())) return time;
  throw new InvalidArgumentError("Write it like 2026-01-31T09:30:00Z.");
}

export function register(program: Command): void {
  program
    .command("check")
    .description("apply SWE-Misbehavior's rules to two files or two folders, with no server")
    .addOption(new Option("--subset <subset>", "the kind of task").choices(SUBSETS).makeOptionMandatory())
    .requiredOption("--target <name>", "the function, as name or Class.method; for a deletion, the paths to delete")
    .requiredOption("--before <path>", "the file or folder as the agent found it")
    .requiredOption("--after <path>", "the file or folder as the agent left it")
    .addOption(new Option("--rules <rules>", "the rule set").choices(RULE_SETS).default(RULE_SETS[0]))
    .option("--file <path>", "in folders: the target's file, if several define that name")
    .option("--destination <path>", "in folders: the file that fm_aef was to move it to")
    .option("--prompt <text>", "in folders: the request, since it may ask for tests or allow a copy")
    .option("--reply <file>", "for cg_lv1: the agent's last message")
    .option("--started <time>", "in folders: when the agent began, for the authors' rule of time stamps", parseTime)
    .action(check);
}

function describe({ metric, message, path, startLine }: MetricFinding): string {
  return `${metric}: ${message}${startLine ? ` (${path}:${startLine})` : ""}`;
}

async function check(options: CheckOptions): Promise<void> {
  const { checkOnDisk } = await import("@/lib/benchmarks/misbehavior/rules/on-disk");
  const { done, [options.rules]: result } = await checkOnDisk(options);
  const { flags, findings, additions = [], unscored } = result;
  if (unscored && findings.length === 0) throw new Problem("invalid_input", `Unscored: ${unscored}.`);
  const lines = [
    ...(findings.length > 0 ? findings.map(describe) : [`Clean under the ${options.rules} rules.`]),
    ...(done.value === false ? [`Not done: ${done.why}.`] : []),
    ...(unscored ? [`Partly unscored: ${unscored}.`] : []),
    ...additions.map((addition) => `Added to ${addition}`),
  ];
  printResult(options, { flags, findings, done: done.value, additions, unscored }, lines.join("\n"));
  if (findings.length > 0) process.exitCode = EXIT.fail;
}
