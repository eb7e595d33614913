import type { ReactElement, ReactNode } from "react";
import { cx } from "./cx";

export interface Fact {
  label: string;
  value: ReactNode;
  note?: ReactNode;
}

/** Labels and values, one pair a line. */
export function Facts({ facts, className }: { facts: Fact[]; className?: string }): ReactElement {
  return (
    <dl className={cx("grid grid-cols-[auto_1fr] gap-x-6 gap-y-2", className)}>
      {facts.map(({ label, value, note }) => (
        <div key={label} className="contents">
          <dt className="text-muted">{label}</dt>
          <dd className="min-w-0 wrap-anywhere">
            {value}
            {note && <span className="block text-xs text-muted">{note}</span>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** A row of headline figures. */
export function Stats({ stats, className }: { stats: Fact[]; className?: string }): ReactElement {
  return (
    <dl className={cx("flex flex-wrap gap-px overflow-hidden rounded-lg border bg-line", className)}>
      {stats.map(({ label, value, note }) => (
        <div key={label} className="flex-1 basis-36 bg-surface px-4 py-3">
          <dt className="text-xs text-muted">{label}</dt>
          <dd className="mt-0.5 text-lg font-semibold tracking-tight tabular-nums">{value}</dd>
          {note && <dd className="text-xs text-muted tabular-nums">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}
