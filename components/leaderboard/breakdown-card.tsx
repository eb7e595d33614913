import type { ReactElement } from "react";
import { Card } from "@/components/ui/card";
import type { Breakdown } from "@/lib/leaderboards/breakdown";
import { type EntryInfo, entryName } from "@/lib/leaderboards/entry-info";
import type { PassRate } from "@/lib/leaderboards/pass-rate";
import type { Sheet } from "@/lib/leaderboards/sheet";
import { entryHref, figureCaption, inFacet, termLabel, valueLabel } from "@/lib/leaderboards/view";
import { interval, percent } from "@/lib/support/format";
import { plural } from "@/lib/support/text";
import { NothingRanked, tableName } from "./board-tables";
import { Downloads } from "./downloads";
import { type HeatCell, HeatMap } from "./heat-map";
import { formatPassed } from "./rate-cell";

const PARTIAL =
  "* Not a ranked result on all of the column's cases: the authors released detail for only some, or the run does not rank.";

function heatCell(entry: EntryInfo, passRate: PassRate | null, href: string): HeatCell {
  if (!passRate) return { heat: null, text: entry.provenance === "published" ? "not released" : "no result" };
  return {
    href,
    heat: passRate.rate,
    text: percent(passRate.rate, 0),
    note: `${formatPassed(passRate)}${passRate.ranked ? "" : "*"}`,
    title: `${percent(passRate.rate)}, 95% interval ${interval(passRate.interval)}`,
  };
}

function toSheet({ facet, columns, rows }: Breakdown): Sheet {
  return {
    columns: ["model", "agent", "variant", "provenance", facet, "passed", "total", "rate", "low", "high", "complete"],
    rows: rows.flatMap(({ entry, cells }) =>
      cells.map((passRate, index) =>
        [
          ...[entryName(entry), entry.agent, entry.variant, entry.provenance, columns[index]?.value],
          ...[
            passRate?.passed,
            passRate?.total,
            passRate?.rate,
            passRate?.interval[0],
            passRate?.interval[1],
            passRate?.ranked,
          ],
        ].map((cell) => cell ?? null),
      ),
    ),
  };
}

interface BreakdownCardProps {
  breakdown: Breakdown;
  rateLabel: string;
  rateMeaning: string;
}

export function BreakdownCard({ breakdown, rateLabel, rateMeaning }: BreakdownCardProps): ReactElement {
  const { board, facet, columns, rows } = breakdown;
  const { benchmark } = board.suite;
  const by = `by ${termLabel(benchmark.facets, facet).toLowerCase()}`;
  const name = tableName(board, by);
  if (rows.length === 0 || columns.length === 0) {
    return (
      <Card flush title={`${rateLabel} ${by}`}>
        <NothingRanked board={board} />
      </Card>
    );
  }
  const hasPartial = rows.some(({ cells }) => cells.some((passRate) => passRate && !passRate.ranked));
  return (
    <Card
      flush
      title={`${rateLabel} ${by}`}
      description={`${rateMeaning} Each cell gives cases passed over cases with a result, and opens them. Few cases make a rough figure.`}
      actions={<Downloads name={name} sheet={toSheet(breakdown)} />}
      footer={hasPartial && PARTIAL}
    >
      <HeatMap
        name={name}
        caption={figureCaption(board, hasPartial ? `${rateMeaning} ${PARTIAL}` : rateMeaning, { inOneMode: true })}
        columns={columns.map(({ value, cases }) => ({
          label: valueLabel(benchmark, facet, value),
          note: plural(cases, "case"),
        }))}
        rows={rows.map(({ entry, cells }) => ({
          entry,
          cells: columns.map(({ value }, index) =>
            heatCell(entry, cells[index] ?? null, entryHref(inFacet(board, facet, value), entry.id)),
          ),
        }))}
      />
    </Card>
  );
}
