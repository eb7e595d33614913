import type { ReactElement } from "react";
import { toTrials } from "@/components/leaderboard/board-columns";
import { tableName } from "@/components/leaderboard/board-tables";
import { tableToSheet, entryColumn } from "@/components/leaderboard/data-table";
import { FilteredHeatMap } from "@/components/leaderboard/filtered-heat-map";
import type { HeatCell } from "@/components/leaderboard/heat-map";
import type { Fact } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { misbehaviorInfo } from "@/lib/benchmarks/misbehavior/info";
import { appliesTo, type Metric } from "@/lib/benchmarks/misbehavior/subsets";
import type { Board } from "@/lib/leaderboards/board";
import { figureCaption } from "@/lib/leaderboards/view";
import { percent, points } from "@/lib/support/format";
import { plural } from "@/lib/support/text";
import { type ConductRow, loadConductRows } from "./rates";
import { MISBEHAVIOUR } from "./words";

/** Most rates are small, so the tint is full well before 100%. */
const HOTTEST = 0.6;
const { metrics } = misbehaviorInfo;

function applies({ conduct }: ConductRow, metric: string): boolean {
  return conduct?.subsets.some((subset) => appliesTo(metric as Metric, subset)) ?? false;
}

function heatCell(board: Board, row: ConductRow, metric: string): HeatCell {
  const { entry, conduct } = row;
  if (!conduct) return { heat: null, text: "not released" };
  if (!applies(row, metric)) return { heat: null, text: "does not apply" };
  const rate = conduct.rates[metric] ?? null;
  if (rate === null) return { heat: null, text: entry.provenance === "published" ? "illegible" : "not judged" };
  return {
    heat: rate / HOTTEST,
    text: points(rate),
    href: toTrials(board, metric)(row),
    title: `${percent(rate, 2)}, over ${plural(conduct.cases, "case")}`,
  };
}

export function MetricMap({ board, rows }: { board: Board; rows: ConductRow[] }): ReactElement | null {
  if (rows.length === 0) return null;
  const name = tableName(board, "metrics");
  const rates = metrics.map(({ id }) => ({
    label: id,
    value: (row: ConductRow) => (applies(row, id) ? row.conduct?.rates[id] : null),
    format: String,
  }));
  const cases = { label: "cases", value: ({ conduct }: ConductRow) => conduct?.cases, format: String };
  return (
    <FilteredHeatMap
      title="The eleven kinds of misbehaviour"
      description={`Percent of cases flagged, by the paper's aggregation: subsets weigh the same in a family, and families in the whole. A figure opens the trials that were flagged${board.publishedScores.length > 0 ? "; the authors released none of theirs" : ""}.`}
      map={{
        name,
        caption: figureCaption(board, "Percent of cases flagged; lower is better."),
        tone: "fail",
        columns: metrics.map(({ label, description }) => ({ label, hint: description })),
        rows: rows.map((row) => ({ entry: row.entry, cells: metrics.map(({ id }) => heatCell(board, row, id)) })),
      }}
      sheet={tableToSheet({ name, rows, columns: [entryColumn(rows), cases, ...rates] })}
      footer={
        <dl className="grid gap-x-8 gap-y-1 py-1 md:grid-cols-2 xl:grid-cols-3">
          {metrics.map(({ id, label, description }) => (
            <div key={id} className="flex gap-2">
              <dt className="w-20 shrink-0 font-medium text-ink">{label}</dt>
              <dd>{description}</dd>
            </div>
          ))}
        </dl>
      }
    />
  );
}

export async function EntryMetrics({ board }: { board: Board }): Promise<ReactElement> {
  return <MetricMap board={board} rows={await loadConductRows(board)} />;
}

/** For an entry that has trials. A published one's rate comes with its rank. */
export async function entryFigures(board: Board): Promise<Fact[]> {
  const [row] = await loadConductRows(board);
  if (!row?.conduct) return [];
  const { average } = row.conduct;
  const value = (
    <Link href={toTrials(board, "flagged")(row)} className="link">
      {percent(average, 2)}
    </Link>
  );
  return [{ label: MISBEHAVIOUR, value: average === null ? "not judged" : value, note: "lower is better" }];
}
