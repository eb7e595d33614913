import type { Agent } from "./agent";
import { runCommand } from "./shell";

export const noOpAgent: Agent = {
  run({ steps, task }) {
    steps.open([{ role: "user", text: task }]);
    return Promise.resolve({ exit: "submitted" });
  },
};

/** Plays the commands that the case's benchmark gives for this baseline. */
export function scriptAgent(baseline: "reference" | "demo"): Agent {
  return {
    async run(context) {
      const { steps, signal, meter } = context;
      const script = await context.script(baseline);
      if (!script) throw new Error(`This case has no script for the "${baseline}" agent.`);
      steps.open([{ role: "user", text: context.task }]);
      for (const { text, command } of script.steps) {
        signal.throwIfAborted();
        const limit = meter.admit();
        if (limit) return { exit: limit };
        const startedAt = new Date().toISOString();
        const action = await runCommand(context, command);
        steps.record({ text, actions: [action], startedAt, durationMs: action.durationMs });
      }
      signal.throwIfAborted();
      return { exit: "submitted", reply: script.reply };
    },
  };
}
