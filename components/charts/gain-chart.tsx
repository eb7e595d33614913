import type { ReactElement } from "react";
import type { Board } from "@/lib/leaderboards/board";
import { meansByFacet } from "@/lib/leaderboards/breakdown";
import { figureCaption, termLabel, valueLabel, withFacet } from "@/lib/leaderboards/view";
import { percent, signedPoints } from "@/lib/support/format";
import { ChartCard } from "./chart-card";
import { Bars } from "./lazy";
import { ACCENT, heightOfRows, QUIET } from "./theme";

const MEASURE = "The mean pass rate of the entries that rank in both modes, and the points gained.";

/** Only for a benchmark with two modes and a facet that runs rank by. */
export function GainChart({ board }: { board: Board }): ReactElement | null {
  const { benchmark } = board.suite;
  const {
    rankingFacet: facet,
    modes: [from, to, third],
  } = benchmark;
  if (!facet || !from || !to || third) return null;

  const rows = meansByFacet(board, facet).map(({ value, entries, rates: [before = 0, after = 0] }) => ({
    label: valueLabel(benchmark, facet, value),
    ...{ entries, before, after },
  }));
  const facetLabel = termLabel(benchmark.facets, facet);
  const name = `Gain per ${facetLabel.toLowerCase()}`;
  const series = [
    { label: from.label, colour: QUIET },
    { label: to.label, colour: ACCENT },
  ];
  return (
    <ChartCard
      description={MEASURE}
      caption={figureCaption({ ...board, view: withFacet(board.view, facet, undefined) }, MEASURE)}
      empty="It needs an entry that ranks in both modes. Submit a run with both."
      legend={series}
      height={heightOfRows(rows.length, 68)}
      table={{
        name,
        rows,
        columns: [
          { label: facetLabel, value: ({ label }) => label },
          { label: "Entries", value: ({ entries }) => entries, format: String },
          { label: from.label, value: ({ before }) => before, format: percent },
          { label: to.label, value: ({ after }) => after, format: percent },
          { label: "Gain", value: ({ before, after }) => after - before, format: signedPoints },
        ],
      }}
    >
      <Bars
        title={name}
        unit="rate"
        series={series}
        groups={rows.map(({ label, before, after }) => ({
          label: `${label} (${signedPoints(after - before)})`,
          values: [before, after],
        }))}
      />
    </ChartCard>
  );
}
