import type { AgentConfig } from "./config";
import { defaultTemplates, type MiniTemplates } from "./mini-prompts";
import { compileTemplate, type Template } from "./template";

// The variables have mini-SWE-agent's names, so that its templates work unchanged.

export const MACHINE_VARIABLES = ["system", "node", "release", "version", "machine", "processor", "cwd"];

const RUN_VARIABLES = [
  "task",
  "model_name",
  "step_limit",
  "cost_limit",
  "wall_time_limit_seconds",
  "timeout",
  "max_consecutive_format_errors",
  "n_model_calls",
  "model_cost",
  "elapsed_seconds",
  ...MACHINE_VARIABLES,
];

const VARIABLES: Record<keyof MiniTemplates, string[]> = {
  systemTemplate: RUN_VARIABLES,
  instanceTemplate: RUN_VARIABLES,
  observationTemplate: ["output", ...RUN_VARIABLES],
  formatErrorTemplate: ["error", "actions", "finish_reason", "has_tool_calls", ...RUN_VARIABLES],
};

/** The config's template for this field, or the default. Throws a TemplateError. */
export function miniTemplate(config: AgentConfig, field: keyof MiniTemplates): Template {
  return compileTemplate(config[field] ?? defaultTemplates(config)[field], VARIABLES[field]);
}
