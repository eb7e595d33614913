import { agentKindOf } from "@/lib/agents/kinds";
import type { Agent } from "./agent";
import { noOpAgent, scriptAgent } from "./baselines";
import { miniAgent } from "./mini";
import { replayAgent } from "./replay";

const AGENTS: Record<string, Agent> = {
  mini: miniAgent,
  reference: scriptAgent("reference"),
  "no-op": noOpAgent,
  demo: scriptAgent("demo"),
  replay: replayAgent,
};

export function agentOf(kind: string): Agent {
  const agent = AGENTS[kind];
  if (!agent) throw new Error(`This version of Faultline has no agent "${kind}".`);
  return agent;
}

/** The agents that this worker can run, each with the version that it would run. */
export function availableAgents(): Promise<Record<string, string>> {
  return Promise.resolve(Object.fromEntries(Object.keys(AGENTS).map((kind) => [kind, agentKindOf(kind).version])));
}
