import type { ReactElement } from "react";
import { ReasonText } from "@/components/leaderboard/reason";
import { Badge, VerdictBadge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import type { Inspection } from "@/lib/inspection/inspect-trial";
import { dateTime, usd } from "@/lib/support/format";
import { EXITS, type Exit } from "@/lib/trajectories/exit";

const ROW = "flex flex-wrap items-baseline gap-x-3 leading-6";

export function hasHistory({ history, scoring }: Inspection): boolean {
  return history.length > 1 || history.some(({ scorings }) => scorings.some(({ id }) => id !== scoring?.id));
}

/** Every attempt and every scoring. Nothing is overwritten, so each can still be opened. */
export function HistoryCard({ inspection }: { inspection: Inspection }): ReactElement {
  const { trial, history, scoring: shown } = inspection;
  return (
    <Card id="history" title="History" description="The newest scoring counts." flush>
      <ol className="divide-y">
        {history.map(({ number, exit, costUsd, startedAt, scorings }) => (
          <li key={number} className="px-4 py-2.5">
            <p className={ROW}>
              <Link href={`/trials/${trial.id}?attempt=${number}`} className="link font-medium">
                Attempt {number}
              </Link>
              <span>{exit && `${EXITS[exit as Exit]}.`}</span>
              <span className="text-xs text-muted">{`${dateTime(startedAt)} · ${usd(costUsd)}`}</span>
            </p>
            {scorings.map(({ id, verdict, reason, oracleDigest, createdAt }) => (
              <p key={id} className={`${ROW} mt-1 border-l-2 pl-3`}>
                <VerdictBadge verdict={verdict} />
                <Link href={`/trials/${trial.id}?scoring=${id}`} className="link min-w-0 wrap-anywhere">
                  <ReasonText reason={reason} />
                </Link>
                <span className="text-xs text-muted">
                  {dateTime(createdAt)} · {oracleDigest ? `oracle ${oracleDigest.slice(0, 8)}` : "not scored here"}
                </span>
                {id === shown?.id && <Badge tone="accent">shown</Badge>}
              </p>
            ))}
          </li>
        ))}
      </ol>
    </Card>
  );
}
