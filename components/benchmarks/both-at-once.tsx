import type { ReactElement } from "react";
import { ChartCard } from "@/components/charts/chart-card";
import { Scatter } from "@/components/charts/lazy";
import { type Column, entryColumn } from "@/components/leaderboard/data-table";
import { RateCell } from "@/components/leaderboard/rate-cell";
import { KeepView } from "@/components/leaderboard/view-links";
import type { Board } from "@/lib/leaderboards/board";
import { entriesOnBoth, type OnBoth } from "@/lib/leaderboards/both";
import { distinctNames } from "@/lib/leaderboards/entry-info";
import { entryHref, figureCaption, filterLabel, modeSuffix, viewParams } from "@/lib/leaderboards/view";
import { count } from "@/lib/support/format";
import { benchmarkViews } from "./views";

function axisLabel(board: Board): string {
  const { suite, view } = board;
  return `${benchmarkViews(suite).rateLabel} (${filterLabel(suite.benchmark, view.filter)}${modeSuffix(board)})`;
}

function sideColumns(board: Board, side: 0 | 1): Column<OnBoth>[] {
  const { name } = board.suite;
  return [
    {
      label: axisLabel(board),
      value: ({ sides }) => sides[side].passRate.rate,
      show({ sides }) {
        const { entry, passRate } = sides[side];
        return <RateCell passRate={passRate} href={entryHref(board, entry.id)} quiet={passRate.rank === null} />;
      },
    },
    { label: `Rank on ${name}`, value: ({ sides }) => sides[side].passRate.place, format: count },
  ];
}

export function BothAtOnce({ first, second }: { first: Board; second: Board }): ReactElement {
  const rows = entriesOnBoth(first, second);
  const names = distinctNames(rows.map(({ entry }) => entry));
  const marks = rows.map(({ entry, sides: [x, y] }) => {
    const remark = entry.baseline ? " (baseline)" : x.passRate.ranked && y.passRate.ranked ? "" : " (unranked)";
    return { label: `${names.get(entry.id)}${remark}`, at: { x: x.passRate.rate, y: y.passRate.rate } };
  });
  const name = `${first.suite.name} against ${second.suite.name}`;
  return (
    <KeepView params={viewParams(first.suite, first.view)}>
      <ChartCard
        width="full"
        height={440}
        description={`Each dot is one set-up with results on both suites. Up and to the right is better. ${benchmarkViews(first.suite).rateMeaning} ${benchmarkViews(second.suite).rateMeaning}`}
        caption={[first, second]
          .map((board) => figureCaption(board, benchmarkViews(board.suite).rateMeaning, { inOneMode: true }))
          .join(" ")}
        empty="No set-up has results on both suites; the two papers tested different ones. Submit one run for both suites."
        table={{ name, rows, columns: [entryColumn(rows), ...sideColumns(first, 0), ...sideColumns(second, 1)] }}
      >
        <Scatter
          title={name}
          x={{ label: axisLabel(first), unit: "rate" }}
          y={{ label: axisLabel(second) }}
          marks={marks}
        />
      </ChartCard>
    </KeepView>
  );
}
