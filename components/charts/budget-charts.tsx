import type { ReactElement } from "react";
import { type Budget, BUDGETS, type CurveSource, loadBudgetCurves } from "@/lib/inspection/budget-curves";
import type { Board } from "@/lib/leaderboards/board";
import { figureCaption } from "@/lib/leaderboards/view";
import { decimal, percent } from "@/lib/support/format";
import { ChartCard } from "./chart-card";
import { Lines } from "./lazy";
import { lineLook } from "./theme";

const WORDS: Record<Budget, { limit: string; axis: string; unknown: string }> = {
  costUsd: { limit: "cost", axis: "Cost limit, US$", unknown: "Unpriced" },
  steps: { limit: "step", axis: "Step limit", unknown: "Steps not recorded" },
  minutes: { limit: "time", axis: "Time limit, minutes", unknown: "Time not recorded" },
};

interface BudgetChartsProps {
  board: Board;
  sources: (CurveSource & { label: string })[];
}

export async function BudgetCharts({ board, sources }: BudgetChartsProps): Promise<ReactElement> {
  const curves = await loadBudgetCurves(board, sources);
  return (
    <section aria-label="Budget curves" className="space-y-3">
      <p className="max-w-4xl text-muted">
        The rate had each trial&rsquo;s limit been lower, from the stored trials. It is a{" "}
        <strong className="font-medium text-ink">lower bound</strong>: a trial that the limit would have cut short is
        counted as failed, though its work so far might have passed.
      </p>
      <div className="flex flex-wrap gap-5">
        {BUDGETS.map((budget) => {
          const [{ limits, rates }, { limit, axis, unknown }] = [curves[budget], WORDS[budget]];
          const series = sources.flatMap(({ label }, index) => {
            const values = rates[index];
            return values ? { label, values, ...lineLook(index) } : [];
          });
          const lacking = sources.flatMap(({ label }, index) => (rates[index] ? [] : label));
          const note = lacking.length > 0 && `${unknown}: ${lacking.join("; ")}.`;
          const name = `Rate under a lower ${limit} limit`;
          return (
            <ChartCard
              key={budget}
              width="third"
              height={300}
              description={series.length > 0 && note}
              caption={figureCaption(board, "The share of cases passed within the limit, which is a lower bound.", {
                inOneMode: true,
              })}
              empty={note}
              legend={series}
              table={{
                name,
                rows: series.length > 0 ? [...limits.keys()] : [],
                columns: [
                  { label: axis, value: (index) => limits[index], format: decimal },
                  ...series.map(({ label, values }) => ({
                    label,
                    value: (index: number) => values[index],
                    format: percent,
                  })),
                ],
              }}
            >
              <Lines title={name} x={{ label: axis, values: limits, whole: budget === "steps" }} series={series} />
            </ChartCard>
          );
        })}
      </div>
    </section>
  );
}
