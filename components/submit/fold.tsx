import { type ReactElement, type ReactNode, useState } from "react";
import { cx } from "@/components/ui/cx";

interface FoldProps {
  title: string;
  /** What is set inside, which must not go unseen: the fold then starts open. */
  note?: string | false;
  className?: string;
  children: ReactNode;
}

export function Fold({ title, note, className, children }: FoldProps): ReactElement {
  const [startsOpen] = useState(Boolean(note));
  return (
    <details open={startsOpen} className={cx("min-w-0", className)}>
      <summary className="w-fit py-0.5 font-medium text-muted hover:text-ink">
        {title}
        {note && <span className="ml-2 text-xs font-normal text-accent">{note}</span>}
      </summary>
      <div className="mt-3 flex flex-col gap-4">{children}</div>
    </details>
  );
}
