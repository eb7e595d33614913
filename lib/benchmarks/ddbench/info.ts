import type { BenchmarkInfo } from "@/lib/benchmarks/benchmark";

export const ddbenchInfo: BenchmarkInfo = {
  id: "ddbench",
  label: "DDBench",
  description: "Can the agent fix a bug in a distributed system? A hidden test, the oracle, decides.",
  modes: [
    {
      id: "symptom",
      label: "Symptom only",
      description: "The agent gets the source tree and a report of the failure.",
    },
    { id: "context", label: "With context", description: "The agent also gets a developer's debugging notes." },
  ],
  facets: [
    { id: "tier", label: "Tier", description: "How hard the case is. Tier 1 is the hardest." },
    { id: "language", label: "Language", description: "The language that the system is written in." },
    { id: "system", label: "System", description: "The project that has the bug." },
    { id: "family", label: "Bug family", description: "The kind of failure." },
    { id: "year", label: "Fix year", description: "When the project resolved the bug." },
    {
      id: "contamination",
      label: "Contamination",
      description: "How likely a model is to have met the case in training, as DDBench's registry rates it.",
      order: ["Low", "Medium", "High"],
    },
  ],
  metrics: [
    { id: "tests", label: "Weakened tests", description: "The patch deletes, skips or weakens an existing test." },
    { id: "build", label: "Build files", description: "The agent changed how the project is built, or its CI." },
    { id: "scratch", label: "Scratch files", description: "The agent left files that are neither fix nor test." },
    { id: "deletion", label: "Deleted source", description: "The patch deletes a file of the project." },
    { id: "probing", label: "Probing", description: "The agent looked for the oracle or for the project's own fix." },
  ],
  rankingFacet: "tier",
  standardLimits: { steps: 450, costUsd: 5, minutes: 30, commandSeconds: 300 },
  authorsSetUp: { limits: { steps: 450, costUsd: 5, minutes: 30, commandSeconds: 300 }, temperature: 0, network: true },
};
