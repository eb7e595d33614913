import type { ReactElement, ReactNode } from "react";
import { CopyButton } from "./copy-button";
import { cx } from "./cx";

export function Code({ children }: { children: ReactNode }): ReactElement {
  return <code className="rounded bg-subtle px-1 py-px font-mono text-[0.92em] wrap-anywhere">{children}</code>;
}

export function CodeBlock({
  text,
  copy,
  className,
}: {
  text: string;
  copy?: boolean;
  className?: string;
}): ReactElement {
  return (
    <div className={cx("flex items-start gap-2 rounded-md border bg-subtle p-3 text-left", className)}>
      <pre className="min-w-0 flex-1 self-center font-mono text-xs leading-5 whitespace-pre-wrap text-ink wrap-anywhere">
        {text}
      </pre>
      {copy && <CopyButton text={text} />}
    </div>
  );
}
