import type { ReactElement, ReactNode } from "react";

interface EmptyStateProps {
  title: string;
  /** What to do next. */
  children: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ title, children, action }: EmptyStateProps): ReactElement {
  return (
    <div className="mx-auto flex max-w-lg flex-col items-center gap-1.5 px-4 py-10 text-center">
      <p className="font-medium">{title}</p>
      <div className="text-muted">{children}</div>
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
