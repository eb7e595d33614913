import { TEMPLATE_FIELDS, type MiniTemplates } from "@/lib/agents/mini-prompts";
import { MACHINE_VARIABLES, miniTemplate } from "@/lib/agents/mini-templates";
import type { ModelReply } from "@/lib/models/model";
import type { OpeningMessage } from "@/lib/trajectories/step";
import type { AgentContext } from "@/worker/agents/agent";
import type { ShellAction } from "@/worker/agents/shell";
import type { ParsedReply } from "./commands";

export const DEFAULT_MAX_FORMAT_ERRORS = 3;

/** All that `mini` says to its model. */
export interface Prompts {
  opening(): OpeningMessage[];
  observation(action: ShellAction): string;
  formatError(parsed: ParsedReply, reply: ModelReply): string;
}

export async function promptsFor(context: AgentContext): Promise<Prompts> {
  const { config, limits, meter } = context;
  const templates = new Map(TEMPLATE_FIELDS.map((field) => [field, miniTemplate(config, field)]));
  const asksOfMachine = [...templates.values()].some(({ names }) => MACHINE_VARIABLES.some((name) => names.has(name)));
  const constants = {
    ...(asksOfMachine ? await describeMachine(context) : {}),
    task: context.task,
    model_name: context.model?.name,
    step_limit: limits.steps,
    cost_limit: limits.costUsd,
    wall_time_limit_seconds: Math.round(limits.minutes * 60),
    timeout: limits.commandSeconds,
    max_consecutive_format_errors: config.maxFormatErrors ?? DEFAULT_MAX_FORMAT_ERRORS,
  };
  const start = Date.now();

  function render(field: keyof MiniTemplates, variables: object = {}): string {
    const elapsed_seconds = Math.floor((Date.now() - start) / 1000);
    const progress = { n_model_calls: meter.calls, model_cost: meter.spent.costUsd ?? 0, elapsed_seconds };
    try {
      return templates.get(field)?.render({ ...constants, ...progress, ...variables }) ?? "";
    } catch (cause) {
      throw new Error(`agent.${field}: ${(cause as Error).message}`, { cause });
    }
  }

  return {
    opening: () => [
      { role: "system", text: render("systemTemplate") },
      { role: "user", text: render("instanceTemplate") },
    ],
    observation: ({ output, exitCode = -1, timedOut }) =>
      render("observationTemplate", {
        output: {
          output: output.replace(/\r\n?/g, "\n"),
          returncode: exitCode,
          exception_info: timedOut ? `The command was stopped after ${limits.commandSeconds} seconds.` : "",
        },
      }),
    formatError: ({ error, commands }, { finishReason, message }) =>
      render("formatErrorTemplate", {
        error,
        actions: commands.map(({ command }) => command),
        finish_reason: finishReason,
        has_tool_calls: message.toolCalls.length > 0,
      }),
  };
}

/** Asked inside the sandbox, so that a template learns nothing that a command could not. */
async function describeMachine({ sandbox, signal }: AgentContext): Promise<Record<string, string>> {
  const { output } = await sandbox.exec("for flag in s n r v m p; do uname -$flag; done; pwd", {
    timeoutMs: 60_000,
    signal,
  });
  const lines = output.split("\n");
  return Object.fromEntries(MACHINE_VARIABLES.map((name, index) => [name, lines[index] ?? ""]));
}
