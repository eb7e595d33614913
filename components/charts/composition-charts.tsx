import type { ReactElement } from "react";
import type { Facet } from "@/lib/benchmarks/benchmark";
import { countCases, type SuiteSummary } from "@/lib/leaderboards/suite";
import { valueLabel } from "@/lib/leaderboards/view";
import { count } from "@/lib/support/format";
import { sum } from "@/lib/support/numbers";
import { ChartCard } from "./chart-card";
import { Bars } from "./lazy";
import { heightOfRows, shade } from "./theme";

const BARS_DRAWN = 15;

/** The whole suite by each of its facets, stacked by the one that runs rank by. */
export function CompositionCharts({ suite }: { suite: SuiteSummary }): ReactElement[] {
  const { facets, rankingFacet } = suite.benchmark;
  return facets
    .filter(({ id }) => id !== rankingFacet && new Set(suite.groups.map((one) => one.facets[id])).size > 1)
    .map((facet) => <Composition key={facet.id} suite={suite} facet={facet} />);
}

function Composition({ suite, facet }: { suite: SuiteSummary; facet: Facet }): ReactElement {
  const { benchmark, facetValues } = suite;
  const { rankingFacet: by } = benchmark;
  const stacks = by
    ? (facetValues[by] ?? []).map((value) => ({ label: valueLabel(benchmark, by, value), filter: { [by]: value } }))
    : [{ label: "Cases", filter: {} }];
  const inOrder = (facetValues[facet.id] ?? [])
    .map((value) => ({
      value,
      label: valueLabel(benchmark, facet.id, value),
      values: stacks.map(({ filter }) => countCases(suite, { ...filter, [facet.id]: value })),
    }))
    .filter(({ values }) => sum(values) > 0);
  const bySize = inOrder.toSorted((a, b) => sum(b.values) - sum(a.values));
  const isScale = facet.order !== undefined || typeof inOrder[0]?.value === "number";
  const rows = isScale ? inOrder : bySize;
  const largest = new Set(bySize.slice(0, BARS_DRAWN));
  const drawn = rows.filter((row) => largest.has(row));
  const name = `The suite's cases by ${facet.label.toLowerCase()}`;
  const series = stacks.map(({ label }, index) => ({ label, colour: shade(index, stacks.length) }));
  return (
    <ChartCard
      width="third"
      description={
        drawn.length < rows.length && `The ${drawn.length} largest of ${rows.length}. The table has them all.`
      }
      caption={`${suite.name}: the number of cases.`}
      empty="The suite has no cases."
      legend={by ? series : undefined}
      height={Math.max(heightOfRows(drawn.length, 22), 330)}
      table={{
        name,
        rows,
        columns: [
          { label: facet.label, value: ({ value }) => value, show: ({ label }) => label },
          ...stacks.map(({ label }, index) => ({
            label,
            value: ({ values }: (typeof rows)[number]) => values[index],
            format: count,
          })),
        ],
      }}
    >
      <Bars title={name} unit="count" series={series} groups={drawn} />
    </ChartCard>
  );
}
