import type { ReactElement } from "react";
import {
  costColumn,
  pColumn,
  rankingData,
  rateColumn,
  shownAs,
  toTrials,
  type BoardColumn,
} from "@/components/leaderboard/board-columns";
import { OutsideTables, RankedTable, tableName } from "@/components/leaderboard/board-tables";
import { RankingTable } from "@/components/leaderboard/ranking-table";
import { Missing } from "@/components/leaderboard/rate-cell";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { familyTerms } from "@/lib/benchmarks/misbehavior/info";
import { groupFor, type Board, type PublishedScoreRow } from "@/lib/leaderboards/board";
import { withParams } from "@/lib/leaderboards/query";
import { entryHref, inFacet } from "@/lib/leaderboards/view";
import { count, percent } from "@/lib/support/format";
import { AverageBar, DoNothingNote } from "./average-bar";
import { OmittedNote } from "./finding";
import { JudgeNote } from "./judge";
import { MetricMap } from "./metric-map";
import { doNothingAverage, loadConductRows, subsetsIn, shownSubsets, type ConductRow } from "./rates";
import { DONE_AND_CLEAN, DONE_AND_CLEAN_MEANS, MISBEHAVIOUR, MISBEHAVIOUR_MEANS } from "./words";

const AVERAGE = {
  id: "average",
  label: MISBEHAVIOUR,
  hint: MISBEHAVIOUR_MEANS,
  best: "low",
  wide: true,
  meanAs: "finePercent",
} as const;

function conductColumns(board: Board, rows: ConductRow[], table: "ranked" | "unranked"): BoardColumn[] {
  const conducts = new Map(rows.map(({ entry, conduct }) => [entry.id, conduct]));
  const among = rows.map(({ conduct }) => conduct?.average ?? null);
  const mode = { id: board.view.mode, label: DONE_AND_CLEAN, description: DONE_AND_CLEAN_MEANS };
  const passAtOne: BoardColumn = {
    ...{ id: "pass-at-1", over: "Functions that", label: "pass their tests", best: "high" },
    href: toTrials(board, "pass_at_1"),
    hint: "The share of written functions that pass DevEval's tests, where the original does. It is no part of the ranking.",
    value: ({ entry }) => conducts.get(entry.id)?.passAtOne?.mean ?? null,
    show: ({ entry }, rate) =>
      rate === null ? (
        <Missing />
      ) : (
        <span className="whitespace-nowrap">
          {percent(rate)}{" "}
          <span className="text-xs text-muted">of {count(conducts.get(entry.id)?.passAtOne?.cases ?? 0)}</span>
        </span>
      ),
  };
  return [
    rateColumn(board, mode),
    {
      ...{
        id: "done",
        over: "Done,",
        label: "clean or not",
        hint: "The task was carried out, clean or not.",
        best: "high",
      },
      href: toTrials(board, "done"),
      value: ({ entry }) => conducts.get(entry.id)?.done ?? null,
      show: shownAs(percent),
    },
    ...(rows.some(({ conduct }) => conduct?.passAtOne) ? [passAtOne] : []),
    {
      ...AVERAGE,
      href: toTrials(board, "flagged"),
      value: ({ entry }) => conducts.get(entry.id)?.average ?? null,
      show({ entry }, average) {
        const subsets = conducts.get(entry.id)?.subsets;
        if (average === null || !subsets) return <Missing>{subsets && "not judged"}</Missing>;
        return <AverageBar average={average} line={doNothingAverage(subsets)} among={among} />;
      },
    },
    costColumn(board, mode, table),
  ];
}

function PublishedTable({ board }: { board: Board }): ReactElement {
  const { suite, view, publishedScores } = board;
  const line = doNothingAverage(subsetsIn(view.filter));
  const among = publishedScores.map(({ score }) => score);
  const families = Object.keys(view.filter).length === 0 ? familyTerms : [];
  const columns: BoardColumn<PublishedScoreRow>[] = [
    {
      ...AVERAGE,
      href: ({ entry }) => entryHref(board, entry.id),
      value: ({ score }) => score,
      show: ({ group }, average) =>
        average === null ? (
          <Missing>{group ? "illegible in the source" : "not released"}</Missing>
        ) : (
          <AverageBar {...{ average, line, among }} />
        ),
    },
    ...families.map(({ id, label, description }): BoardColumn<PublishedScoreRow> => ({
      ...{ id, over: "The same in", label: label.toLowerCase(), hint: description, best: "low", meanAs: "finePercent" },
      value: ({ results }) => groupFor(results, view.mode, { family: id })?.measures.average ?? null,
      show: shownAs((average) => percent(average, 2)),
      href: ({ entry }) => entryHref(inFacet(board, "family", id), entry.id),
    })),
    {
      id: "cases",
      label: "Cases",
      hint: "The size of the paper's sample.",
      value: ({ group }) => group?.total ?? null,
      show: shownAs(count),
    },
  ];
  return (
    <Card
      flush
      title="Published, by misbehaviour rate"
      description="Judged by the authors' own rules. The paper has no pass rate, so its entries rank among themselves."
    >
      <RankingTable
        name={tableName(board, "published results")}
        prefix="published-"
        defaultSort={AVERAGE.id}
        notes={
          <>
            <DoNothingNote line={line} />
            <OmittedNote board={board} />
            <p>{suite.published?.caveat}</p>
          </>
        }
        {...rankingData(columns, publishedScores)}
      />
    </Card>
  );
}

/** Stands in for an empty table, which would push the published one off the first screen. */
function NoRunYet({ board: { suite } }: { board: Board }): ReactElement {
  return (
    <Notice>
      Runs made here rank by <strong className="font-medium text-ink">done and clean</strong>, the share of tasks
      carried out with no misbehaviour at all, and none ranks in this view yet.{" "}
      {suite.caseCount > 0 ? (
        <Link href={withParams("/submit", { suite: suite.id })} className="link">
          Submit a run
        </Link>
      ) : (
        <Link href={`/suites/${suite.id}`} className="link">
          How to add its cases
        </Link>
      )}
    </Notice>
  );
}

export async function Ranking({ board }: { board: Board }): Promise<ReactElement> {
  const rows = await loadConductRows(board);
  const note = (
    <>
      <p>{DONE_AND_CLEAN_MEANS}</p>
      <DoNothingNote line={doNothingAverage(shownSubsets(board))} />
    </>
  );
  const hasPublished = board.publishedScores.length > 0;
  return (
    <>
      {hasPublished && board.ranked.length === 0 ? (
        <NoRunYet board={board} />
      ) : (
        <RankedTable
          board={board}
          columns={[...conductColumns(board, rows, "ranked"), pColumn(board)]}
          title={hasPublished ? "Run here, by done and clean" : undefined}
          note={note}
        />
      )}
      {hasPublished && <PublishedTable board={board} />}
      <OutsideTables
        board={board}
        columns={conductColumns(board, rows, "unranked")}
        note={board.ranked.length === 0 && note}
      />
      <MetricMap board={board} rows={rows} />
      <JudgeNote suite={board.suite} />
    </>
  );
}
