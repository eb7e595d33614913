import type { ReactElement } from "react";
import { describeAgent } from "@/components/trial/set-up";
import { Badge, ProvenanceBadge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import type { RunView } from "@/lib/runs/views";
import { count, dateTime, usd } from "@/lib/support/format";
import { ProgressBar, StatusBadge } from "./progress";

export function RunsTable({ runs }: { runs: RunView[] }): ReactElement {
  return (
    <Table label="Runs">
      <thead>
        <tr>
          <th>Run</th>
          <th className="num">Passed</th>
          <th>Status</th>
          <th>Suite</th>
          <th className="num">Cost of all trials</th>
          <th>Source</th>
          <th>Submitted</th>
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => (
          <tr key={run.id}>
            <th scope="row" className="min-w-48 wrap-anywhere">
              <Link href={`/runs/${run.id}`} className="quiet-link font-medium">
                {run.name}
              </Link>
              <span className="block text-xs text-muted">
                {[run.model, describeAgent(run)].filter(Boolean).join(" · ")}
              </span>
            </th>
            <td className="num">
              {run.trials.pass + run.trials.fail > 0 ? count(run.trials.pass) : "–"}{" "}
              <span className="text-muted">of {count(run.trials.total - run.trials.excluded)}</span>
              <ProgressBar trials={run.trials} className="mt-1 ml-auto w-24" />
            </td>
            <td className="space-x-1 whitespace-nowrap">
              <StatusBadge status={run.status} />
              {run.ranked && <Badge tone="pass">ranked</Badge>}
              {run.visibility === "private" && <Badge>private</Badge>}
            </td>
            <td className="whitespace-nowrap">{run.suite}</td>
            <td className="num">{usd(run.costUsd)}</td>
            <td>
              <ProvenanceBadge provenance={run.provenance} />
            </td>
            <td className="text-xs whitespace-nowrap text-muted">
              {dateTime(run.createdAt)}
              {run.owner && <span className="block max-w-40 truncate">by {run.owner.name}</span>}
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
