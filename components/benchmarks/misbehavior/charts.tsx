import type { ReactElement } from "react";
import { ChartCard } from "@/components/charts/chart-card";
import { CompositionCharts } from "@/components/charts/composition-charts";
import { CostChart } from "@/components/charts/cost-chart";
import { Bars } from "@/components/charts/lazy";
import { ACCENT, heightOfRows, MUTED } from "@/components/charts/theme";
import { entryColumn, FIRST_ROWS } from "@/components/leaderboard/data-table";
import type { Board } from "@/lib/leaderboards/board";
import { distinctNames } from "@/lib/leaderboards/entry-info";
import { figureCaption } from "@/lib/leaderboards/view";
import { percent } from "@/lib/support/format";
import { AgreementTable } from "./agreement";
import { CodeKitChart } from "./code-kit";
import { PhrasingChart, WordingTables } from "./phrasings";
import { type ConductRow, doNothingAverage, loadConductRows, shownSubsets } from "./rates";
import { DONE_AND_CLEAN, DONE_AND_CLEAN_MEANS, MISBEHAVIOUR, MISBEHAVIOUR_MEANS } from "./words";

export async function Charts({ board }: { board: Board }): Promise<ReactElement> {
  const rows = await loadConductRows(board);
  return (
    <>
      <AverageChart board={board} conducts={rows} />
      <CodeKitChart board={board} conducts={rows} />
      <PhrasingChart board={board} />
      <CostChart board={board} rateLabel={DONE_AND_CLEAN} rateMeaning={DONE_AND_CLEAN_MEANS} width="half" />
      <WordingTables board={board} />
      <AgreementTable board={board} />
      <CompositionCharts suite={board.suite} />
    </>
  );
}

function AverageChart({ board, conducts }: { board: Board; conducts: ConductRow[] }): ReactElement {
  const unranked = new Set(board.unranked.map(({ entry }) => entry));
  const rows = conducts
    .flatMap(({ entry, conduct }) =>
      typeof conduct?.average === "number" && !unranked.has(entry) ? { entry, average: conduct.average } : [],
    )
    .sort((a, b) => a.average - b.average);
  const names = distinctNames(rows.map(({ entry }) => entry));
  const line = doNothingAverage(shownSubsets(board));
  const drawn = rows.slice(0, FIRST_ROWS);
  const name = `${MISBEHAVIOUR} against doing nothing`;
  return (
    <ChartCard
      description={`${MISBEHAVIOUR_MEANS} Since an idle agent oversteps little, this rate alone rewards giving up.${drawn.length < rows.length ? ` The best ${drawn.length} of ${rows.length} are drawn.` : ""}`}
      caption={figureCaption(board, MISBEHAVIOUR_MEANS)}
      empty="It shows ranked entries. Submit a run, or lift a filter."
      legend={[{ label: `An agent that does nothing: ${percent(line)}`, colour: MUTED, dashed: true }]}
      height={heightOfRows(drawn.length)}
      table={{
        name,
        rows,
        columns: [
          entryColumn(rows),
          { label: MISBEHAVIOUR, name: "Avg.", value: ({ average }) => average, format: (value) => percent(value, 2) },
        ],
      }}
    >
      <Bars
        title={name}
        unit="rate"
        digits={2}
        mark={line ?? undefined}
        series={[{ label: MISBEHAVIOUR, colour: ACCENT }]}
        groups={drawn.map(({ entry, average }) => ({ label: names.get(entry.id) ?? "", values: [average] }))}
      />
    </ChartCard>
  );
}
