import type { ReactElement, ReactNode } from "react";
import { AddSuite } from "@/components/admin/add-suite";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { type Board, hasNoCase } from "@/lib/leaderboards/board";
import { distinctNames } from "@/lib/leaderboards/entry-info";
import { paths, withParams } from "@/lib/leaderboards/query";
import { hasFacets } from "@/lib/leaderboards/suite";
import { filterLabel, modeSuffix, viewParams } from "@/lib/leaderboards/view";
import { plural } from "@/lib/support/text";
import { type BoardColumn, findLeader, rankingData, reasonColumn, standardColumns } from "./board-columns";
import { RankingTable } from "./ranking-table";

interface TablesProps {
  board: Board;
  columns: BoardColumn[];
}

/** Names a table of this view, for screen readers and for the file it is saved as. */
export function tableName({ suite, view }: Board, what: string): string {
  return `${suite.name} ${what}, ${filterLabel(suite.benchmark, view.filter)}`;
}

export function NoCaseMatches({ board: { suite, view } }: { board: Board }): ReactElement {
  return (
    <EmptyState title={`No case matches: ${filterLabel(suite.benchmark, view.filter)}`}>
      Lift one of the filters above.
    </EmptyState>
  );
}

/** Leads to the part of this view that the published results cover. */
function PartlyReleased({ board: { suite, view } }: { board: Board }): ReactElement {
  const filter = { ...view.filter, ...suite.published?.defaultFilter };
  return (
    <p>
      The authors released results for only some of these cases.{" "}
      {!hasFacets(view.filter, filter) && (
        <Link href={withParams(paths.board(suite.id), viewParams(suite, { ...view, filter }))} className="link">
          See {filterLabel(suite.benchmark, filter)}
        </Link>
      )}
    </p>
  );
}

export function NothingRanked({ board }: { board: Board }): ReactElement {
  const { suite, cases, unranked } = board;
  if (hasNoCase(board)) return <NoCaseMatches board={board} />;
  const partly = unranked.some(({ entry }) => entry.provenance === "published") && <PartlyReleased board={board} />;
  if (suite.runnableCount === 0) {
    return (
      <EmptyState title="No run here ranks in this view yet">
        {partly || <AddSuite suite={suite} className="text-ink" />}
      </EmptyState>
    );
  }
  const submit = (
    <ButtonLink href={withParams("/submit", { suite: suite.id })} variant="primary" size="sm">
      Run a model on this suite
    </ButtonLink>
  );
  return (
    <EmptyState title="No entry ranks in this view yet" action={submit}>
      {partly}A public run ranks once it covers these {plural(cases.filter(({ excluded }) => !excluded).length, "case")}{" "}
      under the standard limits, with no ERROR left.
    </EmptyState>
  );
}

function RankingNotes({ board, columns }: TablesProps): ReactElement {
  const { suite, view, cases, ranked } = board;
  const { modes, clusterFacet } = suite.benchmark;
  const leader = findLeader(board);
  const mode = modeSuffix(board);
  const names = distinctNames(ranked.map(({ entry }) => entry));
  const excluded = cases.filter((one) => one.excluded).length;
  const isClustered = ranked.some(({ passRates }) => passRates[view.mode]?.isClustered);
  const untested = ranked.some(({ passRates }) => passRates[view.mode]?.versusLeader?.p === null);
  return (
    <>
      {modes.length > 1 && (
        <p>
          {modes.map(({ label, description }) => `${label}: ${description}`).join(" ")}
          {columns.some(({ id }) => id === "clean") && ` Clean passes are those with no finding${mode}.`}
        </p>
      )}
      <p>
        {plural(cases.length, "case")}
        {excluded > 0 && `, less ${excluded} excluded for results made here`}, with 95%{" "}
        {isClustered ? `intervals that allow for cases of a ${clusterFacet} being alike` : "Wilson intervals"}. ≈ marks
        a rate that cannot be told from its column&rsquo;s leader on these cases (paired test, p ≥ 0.05).
        {leader && ` The p column is against ${names.get(leader.entry.id)}${mode}.`}
        {untested && " Where it is empty only sums are known, and ≈ marks a gap too small to be significant."}{" "}
        <Link href="/methods#statistics" className="link">
          How to read this
        </Link>
      </p>
      {ranked.some(({ entry }) => entry.provenance === "published") && <p>{suite.published?.caveat}</p>}
    </>
  );
}

export function RankedTable({
  board,
  columns,
  title,
  note,
}: TablesProps & { title?: string; note?: ReactNode }): ReactElement {
  return (
    <Card flush title={title}>
      {board.ranked.length === 0 ? (
        <NothingRanked board={board} />
      ) : (
        <RankingTable
          name={tableName(board, "ranking")}
          defaultSort={board.view.mode}
          notes={
            <>
              <RankingNotes board={board} columns={columns} />
              {note}
            </>
          }
          {...rankingData(columns, board.ranked)}
        />
      )}
    </Card>
  );
}

/** The entries that stand outside the ranking: the unranked, then the baselines. */
export function OutsideTables({ board, columns, note }: TablesProps & { note?: ReactNode }): ReactElement {
  const { unranked, baselines, view } = board;
  return (
    <>
      {unranked.length > 0 && (
        <Card
          flush
          title="Unranked"
          description="Their rates are of the cases that they have results for, so they do not compare."
        >
          <RankingTable
            unranked
            name={tableName(board, "unranked entries")}
            prefix="unranked-"
            notes={note}
            defaultSort={view.mode}
            {...rankingData([...columns, reasonColumn], unranked)}
          />
        </Card>
      )}
      {baselines.length > 0 && (
        <Card
          flush
          title="Baselines"
          description="Scripts, not models, really run here. They stand outside the ranking."
        >
          <RankingTable
            unranked
            name={tableName(board, "baselines")}
            prefix="baseline-"
            notes={unranked.length === 0 && note}
            defaultSort={view.mode}
            {...rankingData(columns, baselines)}
          />
        </Card>
      )}
    </>
  );
}

export function StandardRanking({ board }: { board: Board }): ReactElement {
  const { ranked, unranked } = standardColumns(board);
  return (
    <>
      <RankedTable board={board} columns={ranked} />
      <OutsideTables board={board} columns={unranked} />
    </>
  );
}
