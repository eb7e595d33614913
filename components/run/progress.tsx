import type { ReactElement } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { cx } from "@/components/ui/cx";
import type { RunView } from "@/lib/runs/views";

const STATUS_TONES: Record<RunView["status"], Tone> = {
  queued: "neutral",
  running: "accent",
  done: "neutral",
  cancelled: "warn",
};
const PARTS = { pass: "bg-pass", fail: "bg-fail", error: "bg-warn", running: "bg-accent" };

export function StatusBadge({ status }: Pick<RunView, "status">): ReactElement {
  return <Badge tone={STATUS_TONES[status]}>{status}</Badge>;
}

export function ProgressBar({ trials, className }: Pick<RunView, "trials"> & { className?: string }): ReactElement {
  const counted = trials.total - trials.excluded;
  const label = `Of ${counted} trials, ${trials.pass} passed, ${trials.fail} failed and ${trials.error} ended in error`;
  return (
    <div
      role="img"
      aria-label={label}
      title={label}
      className={cx("flex h-1.5 gap-px overflow-hidden rounded-full bg-line", className)}
    >
      {Object.entries(PARTS).map(([part, colour]) => {
        const share = trials[part as keyof typeof PARTS] / counted;
        return share > 0 && <div key={part} className={colour} style={{ width: `${100 * share}%` }} />;
      })}
    </div>
  );
}
