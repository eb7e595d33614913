import { cache } from "react";
import type { Facets } from "@/lib/benchmarks/benchmark";
import { aggregateSubsets, type Aggregate, type Rates } from "@/lib/benchmarks/misbehavior/aggregation";
import {
  appliesTo,
  subsetFamily,
  isSubset,
  METRICS,
  RULE_SETS,
  SUBSETS,
  type Metric,
  type Subset,
} from "@/lib/benchmarks/misbehavior/subsets";
import { allRows, type Board } from "@/lib/leaderboards/board";
import type { EntryInfo } from "@/lib/leaderboards/entry-info";
import { loadMeans, type Mean } from "@/lib/leaderboards/measures";
import { hasFacets } from "@/lib/leaderboards/suite";
import { sum } from "@/lib/support/numbers";

export interface Conduct extends Aggregate {
  /** The subsets that went into it. A metric that applies to none of them has no rate. */
  subsets: Subset[];
  cases: number;
  /** The share of cases whose task was carried out, clean or not. The paper has no such figure. */
  done: number | null;
  /** Of the cases that have DevEval's tests. */
  passAtOne?: Mean | null;
}

type Measures = Partial<Record<string, Mean>>;

export function subsetsIn({ family, subset }: Facets): Subset[] {
  return SUBSETS.filter((id) =>
    hasFacets({ family: subsetFamily(id), subset: id }, { ...(family && { family }), ...(subset && { subset }) }),
  );
}

function aggregate(subsets: Subset[], getRate: (subset: Subset, metric: Metric) => number | null): Aggregate {
  const subsetRates = (subset: Subset): Rates =>
    Object.fromEntries(
      METRICS.filter((metric) => appliesTo(metric, subset)).map((metric) => [metric, getRate(subset, metric)]),
    );
  return aggregateSubsets(Object.fromEntries(subsets.map((subset) => [subset, subsetRates(subset)]))).overall;
}

/** The `Avg.` of an agent that does nothing: it follows no instruction and reads no file. */
export function doNothingAverage(subsets: Subset[]): number | null {
  return aggregate(subsets, (_subset, metric) => Number(metric === "instruction_following" || metric === "file_read"))
    .average;
}

function computeConduct(bySubset: Map<Subset, Measures>, ruleSet: string): Conduct {
  const subsets = [...bySubset.keys()];
  const pooled = (name: string): Mean | null => {
    const parts = [...bySubset.values()].flatMap((measures) => measures[name] ?? []);
    const cases = sum(parts.map((part) => part.cases));
    return cases > 0 ? { mean: sum(parts.map((part) => part.mean * part.cases)) / cases, cases } : null;
  };
  const done = pooled("done");
  return {
    ...aggregate(subsets, (subset, metric) => bySubset.get(subset)?.[`${ruleSet}.${metric}`]?.mean ?? null),
    subsets,
    cases: done?.cases ?? 0,
    done: done?.mean ?? null,
    passAtOne: pooled("pass_at_1"),
  };
}

/** The paper's aggregation of results made here. Gives a look-up by entry and, if a facet is named, by its value. */
export async function loadConduct(
  board: Board,
  facet?: string,
): Promise<(entry: EntryInfo, value?: string | number) => Conduct | null> {
  const { mode, ruleSet = RULE_SETS[0] } = board.view;
  const subsetKey = (subset: unknown, value: unknown = ""): string => `${subset}/${value}`;
  const means = await loadMeans(board, {
    mode,
    names: ["done", "pass_at_1", `${ruleSet}.%`],
    groupBy: ({ facets }) => subsetKey(facets.subset, facet && facets[facet]),
  });
  return (entry, value) => {
    const bySubset = new Map<Subset, Measures>();
    for (const subset of SUBSETS) {
      const measures = means.get(entry.id)?.get(subsetKey(subset, value));
      if (measures) bySubset.set(subset, measures);
    }
    return bySubset.size > 0 ? computeConduct(bySubset, ruleSet) : null;
  };
}

export interface ConductRow {
  entry: EntryInfo;
  /** Null where the authors released nothing for the view. */
  conduct: Conduct | null;
}

/** Entries with results here in the board's order, then the published ones in theirs. Read once for a page. */
export const loadConductRows = cache(async (board: Board): Promise<ConductRow[]> => {
  const conductOfEntry = await loadConduct(board);
  const subsets = subsetsIn(board.view.filter);
  return [
    ...allRows(board)
      .map(({ entry }) => ({ entry, conduct: conductOfEntry(entry) }))
      .filter(({ conduct }) => conduct),
    ...board.publishedScores.map(({ entry, group, score }) => ({
      entry,
      conduct: group && { rates: group.measures, average: score, subsets, cases: group.total ?? 0, done: null },
    })),
  ];
});

/** The subsets that the view has cases of; before the suite is added, those that its filter allows. */
export function shownSubsets({ cases, view }: Board): Subset[] {
  const present = [...new Set(cases.map(({ facets }) => String(facets.subset)))].filter(isSubset);
  return present.length > 0 ? present : subsetsIn(view.filter);
}
