import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactElement } from "react";
import { Downloads } from "@/components/leaderboard/downloads";
import { QueryTabs } from "@/components/leaderboard/query-controls";
import { Live } from "@/components/run/live";
import { RunsTable } from "@/components/run/runs-table";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { readSearch, type SearchProps } from "@/lib/http/search-params";
import { currentViewer } from "@/lib/http/session";
import { allSuites } from "@/lib/inspection/suite-list";
import { explainSources } from "@/lib/leaderboards/entry-info";
import { withParams } from "@/lib/leaderboards/query";
import { listRuns } from "@/lib/runs/views";
import { isProblem } from "@/lib/support/errors";
import { isActive } from "@/lib/trials/status";

export const metadata: Metadata = { title: "Runs" };

export default async function RunsPage(props: SearchProps): Promise<ReactElement> {
  const [search, viewer] = await Promise.all([readSearch(props), currentViewer()]);
  const filter = {
    suite: search.suite || undefined,
    entry: search.entry || undefined,
    owner: search.owner || undefined,
  };
  const [suites, runs] = await Promise.all([
    allSuites(),
    listRuns(viewer, { ...filter, cursor: search.cursor }).catch((error) =>
      isProblem(error) ? notFound() : Promise.reject(error),
    ),
  ]);
  const href = (change: Record<string, string | undefined>): string => withParams("/runs", { ...filter, ...change });
  // A run's stream also ticks by itself, so one is enough to keep all rows fresh.
  const active = runs.items.findLast(isActive);
  const filtered = Object.values(filter).some(Boolean);
  const suiteTabs = [undefined, ...suites.map(({ id }) => id)].map((suite) => ({
    label: suite ?? "All suites",
    params: { suite: suite ?? null, entry: null },
    current: suite === filter.suite,
  }));
  const ownerTabs = viewer?.id && [
    { label: "Everyone's", params: { owner: null }, current: !filter.owner },
    { label: "Mine", params: { owner: viewer.id }, current: filter.owner === viewer.id },
  ];

  return (
    <>
      <PageHeader
        title="Runs"
        badges={active && <Live runId={active.id} leastGapMs={3000} />}
        description={
          filter.entry ? (
            <>
              The runs of one entry.{" "}
              <Link href={href({ entry: undefined })} className="link">
                Show those of every entry
              </Link>
              .
            </>
          ) : (
            "Every run that you may see, newest first."
          )
        }
        actions={
          <ButtonLink href="/import" size="sm">
            Import results or a trajectory
          </ButtonLink>
        }
      />
      <div className="mb-4 flex flex-wrap items-center gap-2">
        <QueryTabs label="Suite" tabs={suiteTabs} />
        {ownerTabs && <QueryTabs label="Owner" tabs={ownerTabs} />}
        {runs.items.length > 0 && (
          <span className="ml-auto flex">
            <Downloads name="Runs" href={withParams("/runs/download", filter)} />
          </span>
        )}
      </div>
      <Card flush footer={explainSources(runs.items)}>
        {runs.items.length > 0 ? (
          <RunsTable runs={runs.items} />
        ) : (
          <EmptyState
            title={filtered ? "No run matches" : "No runs yet"}
            action={
              <ButtonLink href="/submit" variant="primary">
                Submit a run
              </ButtonLink>
            }
          >
            Published results have no runs here. Submit one, or import results that you already have.
          </EmptyState>
        )}
      </Card>
      <div className="mt-4 flex justify-end gap-2">
        {search.cursor && (
          <ButtonLink size="sm" href={href({})}>
            Newest runs
          </ButtonLink>
        )}
        {runs.next && (
          <ButtonLink size="sm" href={href({ cursor: runs.next })}>
            Older runs
          </ButtonLink>
        )}
      </div>
    </>
  );
}
