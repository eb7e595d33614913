import type { BenchmarkInfo } from "@/lib/benchmarks/benchmark";
import { plural } from "@/lib/text";
import type { Limits } from "./config";
import type { SelectableCase } from "./selection";

export const BASELINE_REASON = "Baselines stand outside the ranking.";
export const PRIVATE_REASON = "The run is private.";

/** Why this choice of cases cannot rank: it must be the standard cases, or whole groups of the ranking facet. */
export function coverageReasons(info: BenchmarkInfo, all: SelectableCase[], chosenIds: Set<number>): string[] {
  const standard = all.filter((candidate) => candidate.standard);
  const chosen = all.filter(({ id }) => chosenIds.has(id));
  const groupOf = ({ facets }: SelectableCase): unknown => (info.rankingFacet ? facets[info.rankingFacet] : null);
  const groups = new Set(chosen.map(groupOf));
  const missing = standard.filter((candidate) => groups.has(groupOf(candidate)) && !chosenIds.has(candidate.id));

  // Cases beyond the standard sample count only all together, so that nobody picks the easy ones.
  const extras = chosen.filter((candidate) => !candidate.standard).length;
  const allExtras = all.filter((candidate) => !candidate.standard && candidate.runnable).length;
  if (missing.length === 0 && (extras === 0 || extras === allExtras)) return [];

  const wholes = ["the whole suite"];
  if (info.rankingFacet) wholes.push(`a whole ${info.rankingFacet}`);
  if (allExtras > 0) wholes.push("the standard sample");
  return [`It covers ${chosen.length} of ${plural(all.length, "case")}; ranking takes ${wholes.join(" or ")}.`];
}

export function limitReasons(info: BenchmarkInfo, limits: Limits): string[] {
  const changed = Object.entries(info.standardLimits)
    .filter(([key, standard]) => limits[key as keyof Limits] !== standard)
    .map(([key, standard]) => `${key} is ${limits[key as keyof Limits]}, not ${standard}`);
  return changed.length === 0 ? [] : [`Its limits are not the standard ones: ${changed.join("; ")}.`];
}
