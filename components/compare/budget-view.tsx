import type { ReactElement } from "react";
import { BudgetCharts } from "@/components/charts/budget-charts";
import { QueryToggles } from "@/components/leaderboard/query-controls";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { allRows, type Board } from "@/lib/leaderboards/board";
import { distinctNames } from "@/lib/leaderboards/entry-info";
import { type Query, queryValue, withParams } from "@/lib/leaderboards/query";
import { plural } from "@/lib/support/text";

const DRAWN_AT_FIRST = 4;

/** The budget curves of the entries that `?entries=` lists, or else of the first on the board. */
export function BudgetView({ board, query }: { board: Board; query: Query }): ReactElement {
  const { suite, view } = board;
  const names = distinctNames(allRows(board).map(({ entry }) => entry));
  const offered = allRows(board).flatMap(
    ({ entry: { id, provenance, baseline }, passRates: { [view.mode]: passRate } }) => {
      if (!passRate || provenance === "published") return [];
      const note = passRate.ranked ? "" : ` (${baseline ? "baseline" : "unranked"}, ${plural(passRate.total, "case")})`;
      return { entryId: id, mode: view.mode, passRate, label: `${names.get(id)}${note}` };
    },
  );
  if (offered.length === 0) {
    const submit = <ButtonLink href={withParams("/submit", { suite: suite.id })}>Submit a run</ButtonLink>;
    return (
      <Card flush>
        <EmptyState title="No entry has trials in this view" action={submit}>
          A budget curve needs what each trial cost and how long it took.{" "}
          {suite.published && "The authors released no trials."}
        </EmptyState>
      </Card>
    );
  }

  const asked = queryValue(query, "entries")?.split(",") ?? [];
  const named = offered.filter(({ entryId }) => asked.includes(entryId));
  const chosen = named.length > 0 ? named : offered.slice(0, DRAWN_AT_FIRST);
  return (
    <div className="space-y-3">
      <QueryToggles
        name="entries"
        label="Entries to draw"
        options={offered.map(({ entryId, label }) => ({ value: entryId, label }))}
        values={chosen.map(({ entryId }) => entryId)}
      />
      {named.length < asked.length && (
        <p className="text-warn">Some entries that the address names have no trials in this view.</p>
      )}
      <BudgetCharts board={board} sources={chosen} />
    </div>
  );
}
