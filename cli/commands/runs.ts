import type { Command } from "commander";
import { asksToWait } from "@/cli/api/gate";
import { choiceOption, offerWaiting, openApi, parseRunId, RUN_ARGUMENT } from "@/cli/api/options";
import { reportRuns, type WaitOptions } from "@/cli/api/report";
import { type JsonOption, printResult } from "@/cli/terminal/output";
import { table } from "@/cli/terminal/table";
import type { RunView } from "@/lib/runs/views";
import { Problem } from "@/lib/support/errors";
import { usd } from "@/lib/support/format";
import type { Page } from "@/lib/support/pagination";

interface ListOptions extends WaitOptions {
  suite?: string;
  status?: string;
  limit: string;
  cursor?: string;
}

interface RetryOptions extends WaitOptions {
  keyFrom?: string;
  totalCostUsd?: string;
}

export function register(program: Command): void {
  const runs = program
    .command("runs")
    .description("list the runs, newest first, or show one")
    .argument("[run]", RUN_ARGUMENT[1], parseRunId)
    .option("--suite <id>", "only this suite's")
    .addOption(
      choiceOption("--status <status>", "only those in this state", ["queued", "running", "done", "cancelled"]),
    )
    .option("--limit <count>", "how many, up to 500", "20")
    .option("--cursor <next>", "go on from the `next` of the last --json page");
  offerWaiting(runs).action((id: string | undefined, options: ListOptions) => (id ? show(id, options) : list(options)));

  program
    .command("cancel")
    .description("stop a run; its finished trials stay")
    .argument(...RUN_ARGUMENT)
    .action((id: string, options: JsonOption) => act(id, "cancel", options));

  const retry = program
    .command("retry")
    .alias("continue")
    .description("run the trials that ended in ERROR, did not finish, or were spared by a comparison")
    .argument(...RUN_ARGUMENT)
    .option("--key-from <variable>", "the environment variable that holds the model's key")
    .option("--total-cost-usd <amount>", "a new cap, for a run that reached its own");
  offerWaiting(retry).action((id: string, options: RetryOptions) =>
    act(id, "retry", options, { apiKey: keyFrom(options.keyFrom), totalCostUsd: options.totalCostUsd }),
  );

  const regrade = program
    .command("regrade")
    .description("score a run's patches again, without running the agent")
    .argument(...RUN_ARGUMENT);
  offerWaiting(regrade).action((id: string, options: WaitOptions) => act(id, "regrade", options));
}

async function list(options: ListOptions): Promise<void> {
  const { suite, status, limit, cursor } = options;
  if (asksToWait(options)) throw new Problem("invalid_input", "Name the run to wait for.");
  const page = await (await openApi()).get<Page<RunView>>("runs", { suite, status, limit, cursor });
  const rows = page.items.map(({ id, status, suite, trials, costUsd, name }) => {
    return [id, status, suite, `${trials.pass}/${trials.total - trials.excluded}`, trials.error, usd(costUsd), name];
  });
  const text = table(["Run", "Status", "Suite", "Passed", "Errors", "Cost", "Name"], rows);
  printResult(options, page, rows.length > 0 ? text : "No runs. Submit one with `faultline run CONFIG`.");
}

async function show(id: string, options: WaitOptions): Promise<void> {
  const api = await openApi(options);
  await reportRuns(api, [await api.get<RunView>(`runs/${id}`)], options);
}

async function act(id: string, action: string, options: WaitOptions, body?: object): Promise<void> {
  const api = await openApi(options);
  const run = await api.post<RunView>(`runs/${id}/${action}`, body).catch((error: unknown) => {
    if (error instanceof Problem && error.fields.apiKey) error.message += " Pass it with --key-from VARIABLE.";
    throw error;
  });
  await reportRuns(api, [run], options);
}

/** By name, since a key among the arguments would show in the process list and the shell's history. */
function keyFrom(variable: string | undefined): string | undefined {
  const key = variable && process.env[variable];
  if (variable === undefined || key?.trim()) return key;
  throw new Problem("invalid_input", "--key-from takes the name of a variable that is set, not the key itself.");
}
