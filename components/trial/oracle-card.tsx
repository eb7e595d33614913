import type { ReactElement } from "react";
import { ReasonText } from "@/components/leaderboard/reason";
import { Badge } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { cx } from "@/components/ui/cx";
import type { Inspection } from "@/lib/inspection/inspect-trial";
import type { ScoringLog } from "@/lib/storage/generated/client";
import { Disclosure } from "./disclosure";
import { FoldedText } from "./folded-text";

const OUTPUT_BOX = "rounded-md border bg-subtle/50 px-3 py-2";

/** A benchmark without an oracle has checks in its place. */
export function oracleTitle({ logs }: Inspection): string {
  return logs.length > 0 && logs.every(({ kind }) => kind === "checks" || kind === "judge")
    ? "Checks"
    : "Oracle output";
}

/** The checks' table heads its columns with the rule sets' ids. */
function explainRuleSets({ ruleSets = [] }: Inspection["info"]): ReactElement[] {
  return ruleSets.map(({ id, description }) => (
    <span key={id} className="block">
      <span className="font-medium capitalize">{id}:</span> {description}
    </span>
  ));
}

function LogRow({ log, open }: { log: ScoringLog; open: boolean }): ReactElement {
  const { title, kind, text, exitCode, decidingLine } = log;
  const summary = (
    <>
      <span className="wrap-anywhere">{kind === "judge" ? <ReasonText reason={title} /> : title}</span>
      {exitCode !== null && <Badge tone={exitCode === 0 ? "neutral" : "fail"}>exit {exitCode}</Badge>}
    </>
  );
  return (
    <Disclosure summary={summary} open={open}>
      <FoldedText
        kind={kind === "judge" ? "prose" : "output"}
        text={text.trim() ? text : "No output."}
        room={kind === "checks" || kind === "judge" ? 40 : 14}
        decidingLine={decidingLine}
        className={OUTPUT_BOX}
      />
    </Disclosure>
  );
}

export function OracleCard({ inspection, id }: { inspection: Inspection; id?: string }): ReactElement | null {
  const { trial, info, scoring, logs, unfixed, withheld } = inspection;
  if (!scoring) return null;
  const firstOracle = logs.find(({ kind }) => kind === "oracle");
  const firstFailure = logs.find(({ exitCode }) => exitCode);
  // Of many repeats, the one that failed is open, or else the first.
  const matters = (log: ScoringLog): boolean =>
    log.kind === "build" || log.kind === "oracle"
      ? log === (firstFailure ?? firstOracle)
      : log.kind !== "apply" || logs.length === 1;

  const plain = logs.length > 0 && (
    <a href={`/api/v1/trials/${trial.id}/oracle?scoring=${scoring.id}`} className={buttonClass({ size: "sm" })}>
      Plain text
    </a>
  );
  const footer = firstOracle && !unfixed && (
    <>
      The output on the unfixed tree appears here once an admin has run{" "}
      <Code>faultline suite validate {trial.suite}</Code>.
    </>
  );
  const description = firstOracle
    ? "An oracle is a test that the agent never sees, run on a fresh copy with its patch."
    : logs.some(({ kind }) => kind === "checks") && explainRuleSets(info);
  return (
    <Card
      id={id}
      title={oracleTitle(inspection)}
      description={description}
      actions={plain}
      footer={footer}
      flush
      className="@container"
    >
      {logs.length === 0 && <p className="px-4 py-3 text-muted">{withheld.logs ?? "This scoring has no output."}</p>}
      <div className={cx(unfixed && "@4xl:grid @4xl:grid-cols-2")}>
        <div className="min-w-0 divide-y">
          {logs.map((log) => (
            <LogRow key={`${scoring.id} ${log.position}`} log={log} open={matters(log)} />
          ))}
        </div>
        {unfixed && (
          <Disclosure summary="On the unfixed tree" open className="border-t @4xl:border-t-0 @4xl:border-l">
            <FoldedText kind="output" text={unfixed} room={14} className={OUTPUT_BOX} />
          </Disclosure>
        )}
      </div>
    </Card>
  );
}
