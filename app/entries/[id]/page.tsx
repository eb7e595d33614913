import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactElement } from "react";
import { EntryModeration } from "@/components/admin/moderation";
import { benchmarkViews } from "@/components/benchmarks/views";
import { EntryCases } from "@/components/entry/entry-cases";
import { BadgeCard, EntryFacts, PublishedScoreSummary, RatedSummary } from "@/components/entry/entry-summary";
import { EntryTrials } from "@/components/entry/entry-trials";
import { NoCaseMatches } from "@/components/leaderboard/board-tables";
import { EntryWarnings } from "@/components/leaderboard/entry-name";
import { pageMetadata, type RouteProps, suiteOr404 } from "@/components/leaderboard/page-support";
import { RepeatsCard } from "@/components/leaderboard/repeats";
import { explainUnknownValues } from "@/components/leaderboard/unknown-value";
import { ViewControls } from "@/components/leaderboard/view-controls";
import { KeepView } from "@/components/leaderboard/view-links";
import { EntryFailures } from "@/components/search/entry-failures";
import { ProvenanceBadge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { allRows, hasNoCase, loadBoard, narrowTo } from "@/lib/leaderboards/board";
import { trialKinds } from "@/lib/leaderboards/counted-trials";
import { entryName } from "@/lib/leaderboards/entry-info";
import { caseTallies } from "@/lib/leaderboards/pass-rate";
import { paths, withParams } from "@/lib/leaderboards/query";
import { findPublicEntry } from "@/lib/leaderboards/results";
import { chosenId, compareHref, parseView, viewParams } from "@/lib/leaderboards/view";

export async function generateMetadata({ params }: RouteProps<"id">): Promise<Metadata> {
  const { suiteId, hiddenReason, name } = (await findPublicEntry((await params).id)) ?? notFound();
  if (hiddenReason !== null) return { title: "Hidden entry" };
  const suite = await suiteOr404(suiteId);
  return pageMetadata(`${name} on ${suite.name}`, suite.benchmark.description, suiteId);
}

export default explainUnknownValues(EntryPage);

async function EntryPage({ params, searchParams }: RouteProps<"id">): Promise<ReactElement> {
  const [{ id }, query] = await Promise.all([params, searchParams]);
  const { suiteId, hiddenReason, name } = (await findPublicEntry(id)) ?? notFound();
  const suite = await suiteOr404(suiteId);
  const view = parseView(suite, query);
  const crumbs = [{ href: withParams(paths.board(suite.id), viewParams(suite, view)), label: suite.name }];
  if (hiddenReason !== null)
    return (
      <>
        <PageHeader crumbs={crumbs} title="An admin has hidden this entry" description={hiddenReason} />
        <EntryModeration id={id} hidden />
      </>
    );

  const kinds = trialKinds(suite.benchmark);
  const kind = kinds.find((one) => one.id === chosenId(query, "trials", kinds));
  const board = narrowTo(await loadBoard(suite, view), id);
  const [[rated], [published]] = [allRows(board), board.publishedScores];
  const results = (rated ?? published)?.results;
  const runs = (
    <ButtonLink href={paths.entryRuns(id)} size="sm">
      Its runs
    </ButtonLink>
  );
  if (!results)
    return (
      <>
        <PageHeader
          crumbs={crumbs}
          title={name}
          description="Its results show here when a run of it has finished."
          actions={runs}
        />
        <EntryModeration id={id} hidden={false} />
      </>
    );

  const { entry } = results;
  const budgetHref = withParams(paths.budget(suite.id), { ...viewParams(suite, view), entries: id });
  const repeats = suite.benchmark.modes.map(({ id, label }) => ({ label, cases: caseTallies(rated?.passRates[id]) }));
  const { EntryDetail, entryFigures, rateLabel, rateMeaning } = benchmarkViews(suite);
  return (
    <KeepView params={viewParams(suite, view)}>
      <PageHeader
        crumbs={crumbs}
        title={entryName(entry)}
        description={[entry.model && entry.agent, entry.variant].filter(Boolean).join(" · ")}
        badges={
          <>
            <ProvenanceBadge provenance={entry.provenance} />
            <EntryWarnings entry={entry} />
          </>
        }
        actions={
          <>
            {entry.provenance !== "published" && runs}
            {entry.provenance !== "published" && (
              <ButtonLink href={budgetHref} size="sm">
                Budget curves
              </ButtonLink>
            )}
            {rated && (
              <ButtonLink href={compareHref(board, { a: id })} size="sm">
                Compare
              </ButtonLink>
            )}
          </>
        }
      />
      <EntryModeration id={id} hidden={false} />
      <ViewControls suite={suite} view={view} rules={Boolean(rated)} />
      {hasNoCase(board) ? (
        <Card flush>
          <NoCaseMatches board={board} />
        </Card>
      ) : (
        <div className="space-y-5">
          <div className="space-y-2">
            {rated && (
              <RatedSummary board={board} row={rated} rateLabel={rateLabel} more={await entryFigures?.(board)} />
            )}
            {published && <PublishedScoreSummary board={board} row={published} />}
            {rated && <p className="text-xs text-muted">{rateMeaning}</p>}
          </div>
          {rated && kind && entry.provenance !== "published" && <EntryTrials {...{ board, kind, query }} row={rated} />}
          <RepeatsCard series={repeats} />
          {EntryDetail && <EntryDetail board={board} />}
          <EntryFailures entry={id} suite={suite} view={view} />
          {/* The two lists share the page's number. */}
          <EntryCases {...{ board, results }} passRates={rated?.passRates ?? {}} query={kind ? {} : query} />
          <div className="grid gap-5 md:grid-cols-2">
            <EntryFacts entry={entry} />
            <BadgeCard board={board} entry={entry} />
          </div>
        </div>
      )}
    </KeepView>
  );
}
