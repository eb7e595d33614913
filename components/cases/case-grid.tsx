import type { ReactElement } from "react";
import { NoCaseMatches, tableName } from "@/components/leaderboard/board-tables";
import { Downloads } from "@/components/leaderboard/downloads";
import { ImageDownloads } from "@/components/leaderboard/image-downloads";
import { PAGE_SIZE, Pager, rowsBefore } from "@/components/leaderboard/pager";
import { type Look, type Square, SquareLegend, Squares } from "@/components/leaderboard/squares";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { type Board, type EntryRow, hasNoCase } from "@/lib/leaderboards/board";
import { distinctNames, type EntryFilter } from "@/lib/leaderboards/entry-info";
import { buildGrid } from "@/lib/leaderboards/grid";
import { paths, type Query, withParams } from "@/lib/leaderboards/query";
import type { CaseTotals } from "@/lib/leaderboards/results";
import { entryHref, figureCaption, viewParams } from "@/lib/leaderboards/view";
import { percent } from "@/lib/support/format";
import { plural } from "@/lib/support/text";
import { evidenceHref, trialsHref } from "./case-columns";

const ENTRY_PAGES = { name: "entryPage", size: 24 };

const LOOKS = {
  pass: { label: "Passed", sign: "✓", colours: "bg-pass/40 text-ink" },
  some: { label: "Passed some of its trials", sign: "½", colours: "bg-pass/15 text-ink" },
  fail: { label: "Failed", sign: "×", colours: "bg-fail-soft text-fail" },
  error: { label: "An error, or outdated", sign: "!", colours: "bg-warn-soft text-warn" },
} satisfies Record<string, Look>;

function toSquare(totals: CaseTotals, href: string): Square {
  const { passed, trials } = totals;
  const look: keyof typeof LOOKS = trials === 0 ? "error" : passed === trials ? "pass" : passed > 0 ? "some" : "fail";
  return trials > 1 ? [look, href, `${passed}/${trials}`] : [look, href];
}

function standing({ entry, passRates }: EntryRow, mode: string): string {
  const passRate = passRates[mode];
  return entry.baseline ? "baseline" : passRate?.ranked ? percent(passRate.rate) : "unranked";
}

export function CaseGrid({ board, filter, query }: { board: Board; filter: EntryFilter; query: Query }): ReactElement {
  const { suite, view } = board;
  const { entries, cases, totals } = buildGrid(board);
  if (entries.length === 0) {
    return (
      <Card flush>
        {hasNoCase(board) ? (
          <NoCaseMatches board={board} />
        ) : (
          <EmptyState title="No entry has results of single cases here">
            {suite.published && "Of these cases the authors released only sums. "}Lift a filter, or submit a run.
          </EmptyState>
        )}
      </Card>
    );
  }

  const [skipped, skippedEntries] = [rowsBefore(query, cases.length), rowsBefore(query, entries.length, ENTRY_PAGES)];
  const shown = entries.slice(skippedEntries, skippedEntries + ENTRY_PAGES.size);
  const names = distinctNames(entries.map(({ entry }) => entry));
  const [name, path, params] = [
    tableName(board, "case grid"),
    paths.grid(suite.id),
    { ...viewParams(suite, view), ...filter },
  ];
  const pages = { ...params, page: skipped / PAGE_SIZE + 1, [ENTRY_PAGES.name]: skippedEntries / ENTRY_PAGES.size + 1 };
  const [manyCases, manyEntries] = [cases.length > PAGE_SIZE, entries.length > ENTRY_PAGES.size];
  const published = shown.some(({ entry }) => entry.provenance === "published");
  return (
    <Card
      title={`${plural(cases.length, "case")} by ${plural(entries.length, "entry", "entries")}`}
      description={`The most often passed first. A square opens its trial, or the list of several; arrow keys move between squares.${published ? " The authors released verdicts but no trials, so a published entry's square opens the case." : ""}`}
      actions={
        <div className="flex">
          <Downloads name={name} href={withParams(`${path}/download`, params)} />
          <ImageDownloads
            name={name}
            caption={figureCaption(board, "Each entry's result on each case.", { inOneMode: true })}
          />
        </div>
      }
      footer={
        (manyCases || manyEntries) && (
          <div className="space-y-2">
            {manyCases && <Pager {...{ path, skipped }} params={pages} total={cases.length} noun="cases" />}
            {manyEntries && (
              <Pager
                {...{ path, ...ENTRY_PAGES }}
                params={pages}
                skipped={skippedEntries}
                total={entries.length}
                noun="entries"
              />
            )}
          </div>
        )
      }
    >
      <div data-figure className="space-y-3">
        <SquareLegend looks={LOOKS} />
        <Squares
          name={name}
          looks={LOOKS}
          columns={shown.map((row) => ({
            label: names.get(row.entry.id) ?? "",
            href: entryHref(board, row.entry.id),
            note: standing(row, view.mode),
          }))}
          rows={cases.slice(skipped, skipped + PAGE_SIZE).map((one) => {
            const href = paths.case(suite.id, one.name);
            const squares = shown.map((row) => {
              const own = totals(row, one);
              return own
                ? toSquare(own, evidenceHref(own, trialsHref(suite.id, one.name, row.entry.id)) ?? href)
                : null;
            });
            return { label: one.name, href, note: one.excluded ? "excluded" : (one.title ?? undefined), squares };
          })}
        />
      </div>
    </Card>
  );
}
