import type { ReactElement } from "react";
import { ApiButton } from "@/components/accounts/api-button";
import { Badge, type Tone } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { ListTable } from "@/components/ui/table";
import type { SuiteJobView } from "@/lib/suite-jobs/views";
import { isUnderWay } from "@/lib/suite-jobs/work";
import { count, dateTime } from "@/lib/support/format";
import { adminSuitePath } from "./add-suite";
import { AutoRefresh } from "./auto-refresh";
import { Detail } from "./cells";

const TONES: Record<SuiteJobView["status"], Tone> = {
  queued: "neutral",
  running: "accent",
  done: "pass",
  failed: "fail",
  cancelled: "warn",
};

const STAGES = { adding: "Adding cases", checking: "Checking cases" };

function describeProgress({ status, activity, done, total }: SuiteJobView): string {
  return done === null || status === "queued"
    ? activity
    : `${activity}: ${count(done)}${total ? ` of ${count(total)}` : ""}`;
}

/** An upload is known to people by its file's name. */
function shortSource(source: string): string {
  return source.replace(/^upload:[^/]+\//, "");
}

export function SuiteJobCard({ job }: { job: SuiteJobView }): ReactElement {
  const { suite, stage, status, source, done, total, log, problem, createdAt } = job;
  const isActive = isUnderWay(job);
  return (
    <Card
      title={
        <>
          {STAGES[stage]} <Badge tone={TONES[status]}>{status}</Badge>
        </>
      }
      description={
        <>
          Begun {dateTime(createdAt)}
          {source && (
            <>
              , from <Code>{shortSource(source)}</Code>
            </>
          )}
          . {isActive && "It goes on if you leave this page."}{" "}
          {isActive && stage === "checking" && "You can submit runs meanwhile."}
        </>
      }
      actions={
        isActive && (
          <ApiButton
            method="POST"
            path={`suites/${suite}/cancel`}
            variant="danger"
            confirm={`Stop ${stage} the cases? What is done so far stays.`}
          >
            Cancel
          </ApiButton>
        )
      }
    >
      <div className="flex flex-col gap-3">
        {isActive && (
          <label className="flex flex-col gap-1.5 wrap-anywhere">
            <AutoRefresh everyMs={1500} />
            {describeProgress(job) || "Starting"}
            <progress value={total ? (done ?? 0) : undefined} max={total ?? undefined} className="w-full" />
          </label>
        )}
        {status === "failed" && (
          <Notice tone="fail" role="alert" className="whitespace-pre-wrap">
            {problem}
          </Notice>
        )}
        {log.length > 0 && (
          // Reversed, it starts at its end and stays there as it grows.
          <div
            role="region"
            aria-label="Log"
            tabIndex={0}
            className="flex max-h-64 flex-col-reverse overflow-y-auto rounded-md border bg-subtle p-3"
          >
            <pre className="font-mono text-xs leading-5 whitespace-pre-wrap wrap-anywhere">{log.join("\n")}</pre>
          </div>
        )}
      </div>
    </Card>
  );
}

export function SuiteJobsCard({ jobs }: { jobs: SuiteJobView[] }): ReactElement | null {
  if (jobs.length === 0) return null;
  return (
    <Card flush title="Latest adds and checks">
      {jobs.some(isUnderWay) && <AutoRefresh />}
      <ListTable label="Latest adds and checks" headings={["Suite", "State"]}>
        {jobs.map((job) => (
          <tr key={job.suite}>
            <td className="w-2/5 wrap-anywhere">
              <Link href={adminSuitePath(job.suite)} className="link">
                {job.suite}
              </Link>
              <Detail>{dateTime(job.createdAt)}</Detail>
            </td>
            <td className="wrap-anywhere">
              {STAGES[job.stage]} <Badge tone={TONES[job.status]}>{job.status}</Badge>
              <Detail>{isUnderWay(job) ? describeProgress(job) : job.problem?.split("\n")[0]}</Detail>
            </td>
          </tr>
        ))}
      </ListTable>
    </Card>
  );
}
