import type { ReactElement } from "react";
import { ChartCard } from "@/components/charts/chart-card";
import { Dumbbell } from "@/components/charts/lazy";
import { ACCENT, heightOfRows, QUIET } from "@/components/charts/theme";
import { entryColumn } from "@/components/leaderboard/data-table";
import { type Board, buildBoard, allRows } from "@/lib/leaderboards/board";
import { distinctNames } from "@/lib/leaderboards/entry-info";
import { figureCaption } from "@/lib/leaderboards/view";
import { percent } from "@/lib/support/format";
import { publishedTables } from "./tables";

export function SweBenchChart({ board }: { board: Board }): ReactElement | null {
  const scores = publishedTables(board.suite)?.sweBench;
  if (!scores) return null;

  const results = allRows(board).map((row) => row.results);
  const tier1 = buildBoard(board.suite, results, { filter: { tier: 1 }, mode: "symptom" });
  const rows = tier1.ranked.flatMap(({ entry, passRates }) => {
    const score = scores.find(({ model }) => model === entry.model && !entry.endpoint);
    return score && passRates.symptom?.ranked ? { ...score, entry, tier1: passRates.symptom.rate } : [];
  });
  const names = distinctNames(rows.map(({ entry }) => entry));
  const name = "SWE-bench Verified against Tier 1";
  return (
    <ChartCard
      description="The same models on both, with the SWE-bench scores that the paper quotes."
      caption={figureCaption(tier1, "The share of cases passed. The SWE-bench scores are those that the paper quotes.")}
      empty="No model with a SWE-bench score ranks on Tier 1."
      legend={[
        { label: "Tier 1, symptom only", colour: ACCENT },
        { label: "SWE-bench Verified", colour: QUIET },
      ]}
      height={heightOfRows(rows.length)}
      table={{
        name,
        rows,
        columns: [
          entryColumn(rows),
          { label: "Tier 1", value: ({ tier1 }) => tier1, format: percent },
          { label: "SWE-bench Verified", value: ({ verified }) => verified, format: percent },
          { label: "Reported by", value: ({ reportedBy }) => reportedBy },
        ],
      }}
    >
      <Dumbbell
        title={name}
        pairs={rows.map(({ entry, verified, tier1 }) => ({
          label: names.get(entry.id) ?? "",
          from: verified,
          to: tier1,
        }))}
      />
    </ChartCard>
  );
}
