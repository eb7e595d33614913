import type { ReactElement, ReactNode } from "react";
import { cx } from "@/components/ui/cx";

interface DisclosureProps {
  summary: ReactNode;
  open?: boolean;
  className?: string;
  children: ReactNode;
}

export function Chevron({ className }: { className?: string }): ReactElement {
  return (
    <svg
      aria-hidden
      viewBox="0 0 12 12"
      className={cx("size-3 shrink-0 fill-none stroke-muted stroke-[1.5]", className)}
    >
      <path d="m4.5 2.5 3.5 3.5-3.5 3.5" strokeLinecap="round" strokeLinejoin="round" />
    </svg>
  );
}

/** A row of a card that opens. */
export function Disclosure({ summary, open, className, children }: DisclosureProps): ReactElement {
  return (
    <details open={open} className={cx("group/row min-w-0", className)}>
      <summary className="flex list-none flex-wrap items-center gap-2 px-4 py-2.5 font-medium -outline-offset-2 hover:bg-subtle/60">
        <Chevron className="group-open/row:rotate-90" />
        {summary}
      </summary>
      <div className="px-4 pb-4">{children}</div>
    </details>
  );
}
