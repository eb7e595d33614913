import type { ReactElement } from "react";
import { DataTable } from "@/components/leaderboard/data-table";
import { Downloads } from "@/components/leaderboard/downloads";
import { Badge, ProvenanceBadge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { RECENT_RUN_FIELDS } from "@/lib/leaderboards/list-fields";
import { recentRuns, type RecentRun } from "@/lib/leaderboards/recent-runs";
import { sheetFrom } from "@/lib/leaderboards/sheet";
import { dateTime } from "@/lib/support/format";

const SHOWN = 6;

function Result({ run: { finished, passed, judged } }: { run: RecentRun }): ReactElement {
  return finished ? (
    <span className="whitespace-nowrap">
      {passed} of {judged} passed
    </span>
  ) : (
    <Badge tone="accent">under way</Badge>
  );
}

export async function RecentRuns(): Promise<ReactElement> {
  const runs = await recentRuns(SHOWN);
  const actions = (
    <>
      <Link href="/runs" className="quiet-link mr-2 text-[13px] text-muted">
        All runs
      </Link>
      {runs.length > 0 && <Downloads name="Recent runs" sheet={sheetFrom(RECENT_RUN_FIELDS, runs)} />}
    </>
  );
  return (
    <Card flush title="Recent runs" actions={actions}>
      {runs.length === 0 ? (
        <EmptyState title="No public run yet">Submit one, and it shows here.</EmptyState>
      ) : (
        <DataTable
          name="Recent runs"
          rows={runs}
          columns={[
            {
              label: "Run",
              value: ({ name }) => name,
              show: ({ id, name }) => (
                <Link href={`/runs/${id}`} className="quiet-link line-clamp-2 min-w-36 font-medium wrap-anywhere">
                  {name}
                </Link>
              ),
            },
            { label: "Result", value: ({ passed }) => passed, show: (run) => <Result run={run} /> },
            {
              label: "Suite",
              value: ({ suite }) => suite,
              show: ({ suite }) => <span className="whitespace-nowrap text-muted">{suite}</span>,
            },
            {
              label: "Source",
              value: ({ provenance }) => provenance,
              show: ({ provenance }) => <ProvenanceBadge provenance={provenance} />,
            },
            {
              label: "Submitted",
              value: ({ createdAt }) => dateTime(createdAt),
              show: ({ createdAt }) => (
                <span className="text-xs whitespace-nowrap text-muted">{dateTime(createdAt)}</span>
              ),
            },
          ]}
        />
      )}
    </Card>
  );
}
