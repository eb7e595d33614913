import type { ReactElement, ReactNode } from "react";

interface NarrowPageProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

export function NarrowPage({ title, description, footer, children }: NarrowPageProps): ReactElement {
  return (
    <div className="mx-auto max-w-sm sm:mt-12">
      <h1 className="text-[22px] leading-8 font-semibold tracking-tight">{title}</h1>
      {description && <p className="mt-0.5 text-muted">{description}</p>}
      <div className="mt-5 flex flex-col gap-4 rounded-lg border bg-surface p-5">{children}</div>
      {footer && <div className="mt-4 flex flex-col gap-1 text-[13px] text-muted">{footer}</div>}
    </div>
  );
}
