import type { ReactElement } from "react";
import { type Column, DataTable } from "@/components/leaderboard/data-table";
import { Downloads } from "@/components/leaderboard/downloads";
import { PAGE_SIZE, Pager, rowsBefore } from "@/components/leaderboard/pager";
import { QuerySelect } from "@/components/leaderboard/query-controls";
import { Reason } from "@/components/leaderboard/reason";
import { VerdictBadge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import type { Term } from "@/lib/benchmarks/benchmark";
import type { Board, EntryRow } from "@/lib/leaderboards/board";
import { type CountedTrial, countedTrials, trialKinds } from "@/lib/leaderboards/counted-trials";
import { paths, type Query, withParams } from "@/lib/leaderboards/query";
import { modeSuffix, viewParams } from "@/lib/leaderboards/view";
import { count, usd } from "@/lib/support/format";
import { plural } from "@/lib/support/text";

const COLUMNS: Column<CountedTrial>[] = [
  {
    label: "Trial",
    sticky: true,
    value: ({ id }) => id,
    show: ({ id, case: name, repeat }) => (
      <Link href={paths.trial(id)} className="link block min-w-28 font-mono text-[13px] wrap-anywhere">
        {name}
        {repeat > 1 && `, repeat ${repeat}`}
      </Link>
    ),
  },
  { label: "Verdict", value: ({ verdict }) => verdict, show: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
  {
    label: "Reason",
    value: ({ reason }) => reason,
    show: (trial) => <Reason {...trial} reason={trial.reason ?? "–"} />,
  },
  { label: "Run", value: ({ run }) => run, show: ({ run }) => <p className="min-w-32 wrap-anywhere">{run}</p> },
  { label: "Cost of the trial", value: ({ costUsd }) => costUsd ?? usd(null), format: usd },
];

interface EntryTrialsProps {
  board: Board;
  row: EntryRow;
  kind: Term;
  query: Query;
}

/** The trials behind one figure of a board. */
export async function EntryTrials({ board, row, kind, query }: EntryTrialsProps): Promise<ReactElement | null> {
  const { suite, view } = board;
  const passRate = row.passRates[view.mode];
  if (!passRate) return null;
  const trials = countedTrials(board, row.entry, passRate, kind.id);
  const total = await trials.count();
  const skipped = rowsBefore(query, total);
  const [path, params] = [paths.entry(row.entry.id), { ...viewParams(suite, view), trials: kind.id }];
  const options = trialKinds(suite.benchmark).map(({ id, label }) => ({ value: id, label }));
  return (
    <Card
      flush
      id="trials"
      title={`${count(total)} of ${plural(passRate.trials, "trial")}${modeSuffix(board)}`}
      description={kind.description}
      actions={
        <>
          <QuerySelect name="trials" label="Which trials" value={kind.id} options={options} className="max-w-56" />
          <Downloads name="Trials" href={withParams(`${path}/download`, params)} />
        </>
      }
      footer={total > PAGE_SIZE && <Pager {...{ path, params, skipped, total }} hash="#trials" />}
    >
      {total > 0 ? (
        <DataTable name="Trials" columns={COLUMNS} rows={await trials.list({ skip: skipped, take: PAGE_SIZE })} />
      ) : (
        <EmptyState title="No trial is of this kind">Choose “{options[0]?.label}” to see the others.</EmptyState>
      )}
    </Card>
  );
}
