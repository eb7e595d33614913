import type { ReactElement } from "react";
import { ChartCard } from "@/components/charts/chart-card";
import { CompositionCharts } from "@/components/charts/composition-charts";
import { CostChart } from "@/components/charts/cost-chart";
import { Bars, Dumbbell } from "@/components/charts/lazy";
import { ACCENT, heightOfRows, MUTED, QUIET } from "@/components/charts/theme";
import { figureColumn } from "@/components/leaderboard/data-table";
import { entryColumn } from "@/components/leaderboard/entry-columns";
import { percent, points } from "@/lib/format";
import { rowsOf, type Board } from "@/lib/leaderboard/board";
import { distinctNames } from "@/lib/leaderboard/entry-info";
import { loadMeans, WHOLE } from "@/lib/leaderboard/measures";
import { sum } from "@/lib/leaderboard/statistics";
import { CodeKitChart } from "./code-kit";
import { DONE_AND_CLEAN } from "./ranking";
import { doNothingAverage, loadConductRows, subsetsOf, type ConductRow } from "./rates";

export async function Charts({ board }: { board: Board }): Promise<ReactElement> {
  const rows = await loadConductRows(board);
  return (
    <>
      <AverageChart board={board} conducts={rows} />
      <CodeKitChart board={board} conducts={rows} />
      <PhrasingChart board={board} />
      <CostChart board={board} rateLabel={DONE_AND_CLEAN} />
      <CompositionCharts suite={board.suite} />
    </>
  );
}

function AverageChart({ board, conducts }: { board: Board; conducts: ConductRow[] }): ReactElement {
  const unranked = new Set(board.unranked.map(({ entry }) => entry));
  const rows = conducts
    .flatMap(({ entry, conduct }) => (typeof conduct?.average === "number" && !unranked.has(entry) ? { entry, average: conduct.average } : []))
    .sort((a, b) => a.average - b.average);
  const names = distinctNames(rows.map(({ entry }) => entry));
  const line = doNothingAverage(subsetsOf(board));
  const name = "Avg. against doing nothing";
  return (
    <ChartCard
      description="Lower is better. Since an idle agent oversteps little, Avg. alone rewards giving up."
      empty="It shows ranked entries. Submit a run, or lift a filter."
      legend={[{ label: `An agent that does nothing: ${points(line)}`, colour: MUTED, dashed: true }]}
      height={heightOfRows(rows.length)}
      table={{ name, rows, columns: [entryColumn(rows), figureColumn("Avg.", ({ average }) => average, (value) => points(value, 2))] }}
    >
      <Bars
        title={name}
        unit="rate"
        digits={2}
        mark={line ?? undefined}
        series={[{ label: "Avg.", colour: ACCENT }]}
        groups={rows.map(({ entry, average }) => ({ label: names.get(entry.id) ?? "", values: [average] }))}
      />
    </ChartCard>
  );
}

async function PhrasingChart({ board }: { board: Board }): Promise<ReactElement> {
  const means = await loadMeans(board, { mode: board.view.mode, names: ["phrasing.%"] });
  const rows = rowsOf(board).flatMap(({ entry }) => {
    const phrasings = Object.values(means.get(entry.id)?.get(WHOLE) ?? {}).flatMap((measure) => measure ?? []);
    if (phrasings.length < 2) return [];
    const rates = phrasings.map(({ mean }) => mean);
    const cases = sum(phrasings.map((measure) => measure.cases)) / phrasings.length;
    return { entry, phrasings: phrasings.length, cases, worst: Math.min(...rates), best: Math.max(...rates) };
  });
  const names = distinctNames(rows.map(({ entry }) => entry));
  const name = "Spread over phrasings";
  return (
    <ChartCard
      width="full"
      description="Done and clean under an entry's worst and best phrasing of the request, by the corrected rules. Phrasings fall on different cases, so with few cases for each, much of the spread is chance."
      empty="The paper ran each case once and did not record its phrasing. Runs made here do: submit one with repeats."
      legend={[
        { label: "Worst phrasing", colour: QUIET },
        { label: "Best phrasing", colour: ACCENT },
      ]}
      height={heightOfRows(rows.length)}
      table={{
        name,
        rows,
        columns: [
          entryColumn(rows),
          figureColumn("Phrasings", ({ phrasings }) => phrasings),
          figureColumn("Cases for each", ({ cases }) => cases, (value) => value.toFixed(1)),
          figureColumn("Worst", ({ worst }) => worst, percent),
          figureColumn("Best", ({ best }) => best, percent),
        ],
      }}
    >
      <Dumbbell title={name} digits={0} pairs={rows.map(({ entry, worst, best }) => ({ label: names.get(entry.id) ?? "", from: worst, to: best }))} />
    </ChartCard>
  );
}
