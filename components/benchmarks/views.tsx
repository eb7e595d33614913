import type { ComponentType, ReactElement } from "react";
import { ddbenchViews } from "@/components/benchmarks/ddbench";
import { misbehaviorViews } from "@/components/benchmarks/misbehavior";
import { CompositionCharts } from "@/components/charts/composition-charts";
import { CostChart } from "@/components/charts/cost-chart";
import { GainChart } from "@/components/charts/gain-chart";
import { StandardRanking } from "@/components/leaderboard/board-tables";
import { Finding } from "@/components/leaderboard/finding";
import { Leaders } from "@/components/leaderboard/leaders";
import type { Fact } from "@/components/ui/facts";
import type { Verdict } from "@/lib/benchmarks/benchmark";
import type { Board } from "@/lib/leaderboards/board";
import type { SuiteInfo } from "@/lib/leaderboards/suite";

/** What a benchmark may show in its own way. Whatever it leaves out is built from its modes and facets. */
export interface BenchmarkViews {
  /** What its pass rate is a rate of. */
  rateLabel: string;
  /** The same in a sentence. */
  rateMeaning: string;
  /** The verdict that shows best what it measures, for the home page's example. */
  telling: Verdict;
  Finding: ComponentType<{ board: Board }>;
  Leaders: ComponentType<{ board: Board; rateLabel: string }>;
  Ranking: ComponentType<{ board: Board }>;
  Charts: ComponentType<{ board: Board }>;
  /** Shown beside the pass rates of a breakdown. */
  Breakdown?: ComponentType<{ board: Board; facet: string }>;
  /** Shown on an entry's page, from a board that holds that entry alone. */
  EntryDetail?: ComponentType<{ board: Board }>;
  /** Stand beside that entry's rate. */
  entryFigures?: (board: Board) => Promise<Fact[]>;
  Methods?: ComponentType<{ suite: SuiteInfo }>;
}

const STANDARD: BenchmarkViews = {
  rateLabel: "Pass rate",
  rateMeaning: "A pass rate is the share of cases passed.",
  telling: "PASS",
  Finding,
  Leaders,
  Ranking: StandardRanking,
  Charts: StandardCharts,
};

const OWN: Record<string, Partial<BenchmarkViews>> = {
  ddbench: ddbenchViews,
  "swe-misbehavior": misbehaviorViews,
};

export function benchmarkViews({ benchmark }: SuiteInfo): BenchmarkViews {
  return { ...STANDARD, ...OWN[benchmark.id] };
}

function StandardCharts({ board }: { board: Board }): ReactElement {
  return (
    <>
      <CostChart board={board} />
      <GainChart board={board} />
      <CompositionCharts suite={board.suite} />
    </>
  );
}
