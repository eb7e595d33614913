import type { Agent } from "@/worker/agents/agent";
import { commandFinder } from "@/worker/agents/mini/commands";
import { runProgram } from "./program";

/** Any program, given as a shell command. */
export const commandAgent: Agent = {
  run(context) {
    const { command } = context.config;
    if (!command) throw new Error("agent.command is missing.");
    return runProgram(context, () => ({ command, findAction: commandFinder("fence", "bash-fence") }));
  },
};
