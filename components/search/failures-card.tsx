import type { ReactElement, ReactNode } from "react";
import { share } from "@/components/leaderboard/rate-cell";
import { Card } from "@/components/ui/card";
import { cx } from "@/components/ui/cx";
import { Link } from "@/components/ui/link";
import type { FailureClass } from "@/lib/search/failure-classes";
import type { FailureCounts } from "@/lib/search/failures";
import { count } from "@/lib/support/format";
import { plural } from "@/lib/support/text";

const GROUPS = { left: "What they left", ended: "How they ended" };

interface FailuresCardProps {
  counts: FailureCounts;
  /** Where a class's trials are listed. */
  href: (failure: FailureClass) => string;
  current?: FailureClass;
  /** Says which trials these are, where the page does not. */
  among?: string;
  actions?: ReactNode;
}

export function FailuresCard({ counts, href, current, among = "", actions }: FailuresCardProps): ReactNode {
  const { failed, classes } = counts;
  if (failed === 0) return null;
  const row = ({ id, label, description, trials }: FailureCounts["classes"][number]): ReactElement => (
    <li key={id}>
      <Link
        href={href(id)}
        aria-current={id === current ? "true" : undefined}
        className={cx("-mx-2 block rounded-md px-2 py-1.5 hover:bg-subtle", id === current && "bg-subtle")}
      >
        <span className="flex items-baseline justify-between gap-3 font-medium">
          {label} <span className="tabular-nums">{count(trials)}</span>
        </span>
        <span aria-hidden className="my-1 block h-1.5 rounded-full bg-line">
          <span className="block h-full rounded-full bg-accent" style={{ width: share(trials / failed) }} />
        </span>
        <span className="block text-xs text-muted">{description}</span>
      </Link>
    </li>
  );
  return (
    <Card
      id="failures"
      title="Why trials failed"
      description={`Of ${plural(failed, "failed trial")}${among}, told from patches and steps with no model.`}
      actions={actions}
    >
      <div className="grid gap-x-8 gap-y-4 md:grid-cols-2">
        {Object.entries(GROUPS).map(([group, title]) => {
          const rows = classes.filter((found) => found.group === group);
          return (
            <div key={group}>
              <h3 className="mb-1 text-xs font-medium text-muted">{title}</h3>
              {rows.length > 0 ? (
                <ul>{rows.map(row)}</ul>
              ) : (
                <p className="text-muted">None ran out, looped or ended on malformed replies.</p>
              )}
            </div>
          );
        })}
      </div>
    </Card>
  );
}
