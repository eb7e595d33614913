import type { ReactElement } from "react";
import { share } from "@/components/leaderboard/rate-cell";
import type { Board } from "@/lib/leaderboards/board";
import { byCluster } from "@/lib/leaderboards/pass-rate";
import { figureCaption, termLabel } from "@/lib/leaderboards/view";
import { count, percent } from "@/lib/support/format";
import { plural } from "@/lib/support/text";
import { ChartCard } from "./chart-card";
import { LINE, shade } from "./theme";

const NAMED = 6;

/** How the cases that a view ranks by fall into the benchmark's clusters. Nothing where it has none. */
export function SampleMakeUp({ board }: { board: Board }): ReactElement | null {
  const { suite, cases } = board;
  const { clusterFacet, facets } = suite.benchmark;
  const counted = cases.filter(({ excluded }) => !excluded);
  const rows = [...byCluster(suite, counted, () => 1)]
    .map(([name, { length }]) => ({ name, cases: length, part: length / counted.length }))
    .sort((a, b) => b.cases - a.cases);
  const [largest] = rows;
  if (!clusterFacet || !largest?.name) return null;

  const label = termLabel(facets, clusterFacet);
  const noun = label.toLowerCase();
  const colour = (index: number): string => (index < NAMED ? shade(index, NAMED) : LINE);
  const legend = rows
    .slice(0, NAMED)
    .map(({ name, part }, index) => ({ label: `${name} ${percent(part, 0)}`, colour: colour(index) }));
  if (rows.length > NAMED) legend.push({ label: `${count(rows.length - NAMED)} more`, colour: LINE });
  return (
    <ChartCard
      width="full"
      description={
        rows.length > 1
          ? `${plural(counted.length, "case")} from ${plural(rows.length, noun)}, ${percent(largest.part, 0)} of them from ${largest.name}. Cases of a ${noun} tend to pass or fail together, and the intervals allow for that.`
          : `Every case is from ${largest.name}, so the intervals say nothing about other ${noun}s.`
      }
      caption={figureCaption(board, `Each ${noun}'s share of the cases.`)}
      empty="No case matches."
      legend={legend}
      table={{
        name: `The sample by ${noun}`,
        rows,
        columns: [
          { label, value: ({ name }) => name },
          { label: "Cases", value: (row) => row.cases, format: count },
          { label: "Share", value: ({ part }) => part, format: percent },
        ],
      }}
    >
      <div aria-hidden className="flex h-4 overflow-hidden rounded-sm">
        {rows.map(({ name, part }, index) => (
          <span
            key={name}
            className="shadow-[inset_-1px_0_var(--color-surface)]"
            style={{ width: share(part), background: colour(index) }}
          />
        ))}
      </div>
    </ChartCard>
  );
}
