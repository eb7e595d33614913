import type { ReactElement } from "react";
import { entryColumn } from "@/components/leaderboard/data-table";
import type { Board } from "@/lib/leaderboards/board";
import { distinctNames } from "@/lib/leaderboards/entry-info";
import { figureCaption } from "@/lib/leaderboards/view";
import { paretoFront } from "@/lib/ranking/statistics";
import { percent, usd } from "@/lib/support/format";
import { plural } from "@/lib/support/text";
import { ChartCard } from "./chart-card";
import { Scatter } from "./lazy";
import { ACCENT, QUIET } from "./theme";

interface CostChartProps {
  board: Board;
  rateLabel?: string;
  rateMeaning?: string;
  width?: "half" | "full";
}

export function CostChart({
  board,
  rateLabel = "Pass rate",
  rateMeaning = "",
  width = "full",
}: CostChartProps): ReactElement {
  const { suite, ranked } = board;
  const { modes } = suite.benchmark;
  const rows = ranked.flatMap(({ entry, passRates }) =>
    modes.flatMap(({ id, label }) => {
      const passRate = passRates[id];
      // A log scale has no place for a cost of nothing.
      if (!passRate?.ranked || !passRate.costUsd) return [];
      return { entry, mode: label, cost: passRate.costUsd / passRate.total, rate: passRate.rate };
    }),
  );
  const [first, last] = [modes[0]?.label ?? "", modes.at(-1)?.label ?? ""];
  const front = paretoFront(rows);
  const spot = ({ cost, rate }: (typeof rows)[number]): { x: number; y: number } => ({ x: cost, y: rate });
  const marks = [...distinctNames(ranked.map(({ entry }) => entry))].flatMap(([id, label]) => {
    const own = rows.filter(({ entry }) => entry.id === id);
    const [start, end] = [own[0], own.at(-1)];
    if (!start || !end) return [];
    return { label, at: spot(end), from: start === end ? undefined : spot(start), quiet: end.mode !== last };
  });
  const name = `Cost against ${rateLabel.toLowerCase()}`;
  const leftOut = ranked.length - marks.length;
  return (
    <ChartCard
      width={width}
      height={width === "full" ? 460 : 340}
      description={`${rateMeaning} Up and to the left is better.${modes.length > 1 ? ` An arrow leads from “${first}” to “${last}”.` : ""}${
        leftOut > 0 ? ` Left out for want of a cost: ${plural(leftOut, "entry", "entries")}.` : ""
      }`}
      caption={figureCaption(board, rateMeaning)}
      empty="It shows ranked entries whose cost is known. Submit a run with a priced model, or lift a filter."
      legend={[
        ...(modes.length > 1
          ? [
              { label: first, colour: QUIET },
              { label: last, colour: ACCENT },
            ]
          : []),
        { label: "Pareto front: nothing is both cheaper and better", colour: ACCENT, dashed: true },
      ]}
      table={{
        name,
        rows,
        columns: [
          entryColumn(rows),
          { label: "Mode", value: ({ mode }) => mode },
          { label: "Cost per case", value: ({ cost }) => cost, format: usd },
          { label: rateLabel, value: ({ rate }) => rate, format: percent },
          { label: "Pareto front", value: (row) => (front.includes(row) ? "yes" : "no") },
        ],
      }}
    >
      <Scatter
        title={name}
        x={{ label: "Mean cost of one case (log scale)", unit: "usd" }}
        y={{ label: rateLabel }}
        marks={marks}
        front={front.map(spot)}
      />
    </ChartCard>
  );
}
