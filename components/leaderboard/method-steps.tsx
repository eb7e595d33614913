import type { ReactElement, ReactNode } from "react";

/** Short passages side by side, each under its title. */
export function Steps({ steps }: { steps: Record<string, ReactNode> }): ReactElement {
  return (
    <dl className="grid gap-x-8 gap-y-4 md:grid-cols-3">
      {Object.entries(steps).map(([title, text]) => (
        <div key={title}>
          <dt className="font-medium">{title}</dt>
          <dd className="mt-1 leading-relaxed text-muted">{text}</dd>
        </div>
      ))}
    </dl>
  );
}
