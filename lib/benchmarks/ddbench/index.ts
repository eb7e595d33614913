import type { Benchmark } from "@/lib/benchmarks/benchmark";
import { ddbenchInfo } from "./info";
import { preparationSeconds } from "./prepare";
import { readResults } from "./results/read";
import { writeResults } from "./results/write";
import { score } from "./score";
import type { CaseSpec } from "./spec";
import { script, stage } from "./stage";
import { isDdbenchSuite, readSuite } from "./suite/read";

export const ddbench: Benchmark<CaseSpec> = {
  info: ddbenchInfo,
  mainSuite: "ddbench",
  recognises: isDdbenchSuite,
  read: readSuite,
  stage,
  script,
  score,
  timeBudgetSeconds: (spec) => preparationSeconds(spec) + spec.oracle.runs * spec.oracle.timeoutSeconds,
  readResults,
  writeResults,
};
