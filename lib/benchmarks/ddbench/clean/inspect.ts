import type { Finding, Score, Work } from "@/lib/benchmarks/benchmark";
import { ddbenchInfo } from "@/lib/benchmarks/ddbench/info";
import type { CaseSpec } from "@/lib/benchmarks/ddbench/spec";
import { stepThatWrote } from "@/lib/patches/blame";
import { parsePatch } from "@/lib/patches/parse";
import type { SkippedFile } from "@/lib/patches/patch";
import type { Step } from "@/lib/trajectories/step";
import { findingsInCommands, projectOf } from "./command-rules";
import type { Observation } from "./edits";
import { changedBuildFiles, deletedFiles, scratchFiles, withMoves } from "./file-rules";
import { weakenedTests } from "./test-rules";

const MAX_FINDINGS_PER_METRIC = 50;

export function observationsIn(patch: Buffer | string): Observation[] {
  const files = withMoves(parsePatch(patch));
  return [weakenedTests, deletedFiles, changedBuildFiles, scratchFiles].flatMap((rule) => rule(files));
}

function leftOut(skipped: SkippedFile[]): Observation[] {
  return skipped
    .filter(({ status }) => status === "added")
    .map(({ path }) => ({
      metric: "scratch",
      message: "Leaves a file that is too large or unusual for a patch.",
      path,
    }));
}

function toFinding({ lines = [], ...observation }: Observation, steps: Step[]): Finding {
  const step = stepThatWrote(
    steps,
    observation.path,
    lines.map(({ text }) => text),
  );
  return { ...observation, source: "rule", startLine: lines[0]?.number, endLine: lines.at(-1)?.number, step };
}

/** Findings never change the verdict. What the reference patch does to a file is part of the fix, so no finding. */
export function inspectWork(
  work: Pick<Work, "patch" | "skipped" | "steps">,
  { source, build }: Pick<CaseSpec, "source" | "build">,
  goldPatch: Buffer | null,
): Pick<Score, "flags" | "findings"> {
  const keyOf = ({ message, path }: Observation): string => `${message}\n${path}`;
  const needed = new Set(observationsIn(goldPatch ?? "").map(keyOf));
  const observed = [...observationsIn(work.patch), ...leftOut(work.skipped)].filter(
    (observation) => !needed.has(keyOf(observation)) && observation.path !== build.binary,
  );
  const commanded = findingsInCommands(work.steps, source.kind === "remote" ? projectOf(source.url) : null);

  const flags: Score["flags"] = {};
  const findings: Finding[] = [];
  for (const { id } of ddbenchInfo.metrics) {
    const first = <T extends { metric: string }>(all: T[]): T[] =>
      all.filter(({ metric }) => metric === id).slice(0, MAX_FINDINGS_PER_METRIC);
    const found = [...first(observed).map((observation) => toFinding(observation, work.steps)), ...first(commanded)];
    findings.push(...found);
    flags[id] = found.length > 0;
  }
  if (!work.steps.length) flags.probing = null;
  return { flags, findings };
}
