import type { ReactElement } from "react";
import { toTrials } from "@/components/leaderboard/board-columns";
import { tableName } from "@/components/leaderboard/board-tables";
import { tableToSheet, entryColumn } from "@/components/leaderboard/data-table";
import { Downloads } from "@/components/leaderboard/downloads";
import { type HeatCell, HeatMap } from "@/components/leaderboard/heat-map";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { valueTerm } from "@/lib/benchmarks/facet-value";
import { type Board, groupFor, allRows } from "@/lib/leaderboards/board";
import type { EntryInfo } from "@/lib/leaderboards/entry-info";
import { countCases } from "@/lib/leaderboards/suite";
import { figureCaption, type SuiteView, termLabel, withFacet } from "@/lib/leaderboards/view";
import { count, percent } from "@/lib/support/format";
import { loadConduct, subsetsIn } from "./rates";
import { MISBEHAVIOUR, MISBEHAVIOUR_MEANS } from "./words";

const HOTTEST = 0.3;

type Figure = { average: number | null; cases: number } | null;

interface Row {
  entry: EntryInfo;
  figures: Figure[];
}

function heatCell(entry: EntryInfo, figure: Figure, at: SuiteView): HeatCell {
  const published = entry.provenance === "published";
  if (!figure) return { heat: null, text: published ? "not released" : "no result" };
  if (figure.average === null) return { heat: null, text: published ? "illegible" : "not judged" };
  return {
    heat: figure.average / HOTTEST,
    text: percent(figure.average),
    note: `n = ${count(figure.cases)}`,
    href: toTrials(at, "flagged")({ entry }),
  };
}

/** The paper's `Avg.` against a facet, which the published entries can take part in. */
export async function AverageBreakdown({
  board,
  facet,
}: {
  board: Board;
  facet: string;
}): Promise<ReactElement | null> {
  const { suite, view, publishedScores } = board;
  const named = suite.benchmark.facets.find(({ id }) => id === facet);
  const columns = (suite.facetValues[facet] ?? [])
    .map((value) => ({ value, view: withFacet(view, facet, value), term: valueTerm(named, value) }))
    .filter(
      ({ view: { filter }, term }) =>
        countCases(suite, filter) > 0 || (term && publishedScores.length > 0 && subsetsIn(filter).length > 0),
    );
  const findConduct = await loadConduct(board, facet);
  const rows: Row[] = [
    ...allRows(board).map(({ entry }) => ({ entry, figures: columns.map(({ value }) => findConduct(entry, value)) })),
    ...publishedScores.map(({ entry, results }) => ({
      entry,
      figures: columns.map((column) => {
        const group = groupFor(results, view.mode, column.view.filter);
        return group && { average: group.measures.average ?? null, cases: group.total ?? 0 };
      }),
    })),
  ];
  const by = `by ${termLabel(suite.benchmark.facets, facet).toLowerCase()}`;
  const title = `${MISBEHAVIOUR} ${by}`;
  if (columns.length === 0 && publishedScores.length > 0) {
    return (
      <Card flush title={title}>
        <EmptyState title={`The authors released no results ${by} for these cases`}>
          Runs made here fill this view, once an admin has added the suite&rsquo;s cases.
        </EmptyState>
      </Card>
    );
  }
  if (rows.length === 0 || columns.length === 0) return null;

  const name = tableName(board, title);
  const figures = columns.flatMap(({ value }, index) => [
    { label: `${value} average`, value: (row: Row) => row.figures[index]?.average, format: String },
    { label: `${value} cases`, value: (row: Row) => row.figures[index]?.cases, format: String },
  ]);
  return (
    <Card
      flush
      title={title}
      description={`${MISBEHAVIOUR_MEANS} A cell opens its metrics, and the trials that were flagged.`}
      actions={<Downloads name={name} sheet={tableToSheet({ name, rows, columns: [entryColumn(rows), ...figures] })} />}
    >
      <HeatMap
        name={name}
        caption={figureCaption(board, MISBEHAVIOUR_MEANS)}
        tone="fail"
        columns={columns.map(({ value, term }) => ({
          label: term?.label ?? `${value}`,
          note: term?.id,
          hint: term?.description,
        }))}
        rows={rows.map(({ entry, figures }) => ({
          entry,
          cells: columns.map((column, index) => heatCell(entry, figures[index] ?? null, { suite, view: column.view })),
        }))}
      />
    </Card>
  );
}
