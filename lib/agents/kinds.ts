import type { Protocol } from "@/lib/models/providers";

export interface AgentKind {
  id: string;
  label: string;
  description: string;
  /** Part of an entry's key. */
  version: string;
  needsModel: boolean;
  /** Baselines stand outside the ranking. */
  baseline: boolean;
  /** The one API that its program speaks, which the provider then has to serve. */
  protocol?: Protocol;
  /** An adapter that has never been run with its real program. Say so wherever it is offered. */
  untested?: boolean;
}

export const AGENT_KINDS: AgentKind[] = [
  {
    id: "mini",
    label: "mini (built in)",
    description: "Faultline's own loop with one bash tool, compatible with mini-SWE-agent.",
    version: "1",
    needsModel: true,
    baseline: false,
  },
  {
    id: "reference",
    label: "reference",
    description: "Applies the known solution, to show that a case can be passed.",
    version: "1",
    needsModel: false,
    baseline: true,
  },
  {
    id: "no-op",
    label: "no-op",
    description: "Does nothing, to show that a case is not passed for free.",
    version: "1",
    needsModel: false,
    baseline: true,
  },
  {
    id: "demo",
    label: "demo",
    description: "A fixed script, not a model. It fixes some starter cases, fails some and oversteps on some.",
    version: "1",
    needsModel: false,
    baseline: true,
  },
  {
    id: "replay",
    label: "replay",
    description: "Runs a stored trajectory's commands again, with no model.",
    version: "1",
    needsModel: false,
    baseline: true,
  },
];

export function agentKindOf(id: string): AgentKind {
  const kind = AGENT_KINDS.find((candidate) => candidate.id === id);
  if (!kind) throw new Error(`This version of Faultline has no agent "${id}".`);
  return kind;
}
