import type { ReactElement, ReactNode } from "react";
import { cx } from "./cx";

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  footer?: ReactNode;
  /** No padding around the content, for a table or code that runs from edge to edge. */
  flush?: boolean;
  id?: string;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, footer, flush, id, className, children }: CardProps): ReactElement {
  return (
    <section id={id} className={cx("flex min-w-0 flex-col rounded-lg border bg-surface", className)}>
      {(title || actions) && (
        <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-0.5 border-b px-4 py-3 sm:gap-y-2">
          {/* On a phone the description gets a line of its own, under the title and the actions. */}
          <div className="min-w-0 flex-1 basis-40 max-sm:contents">
            {title && <h2 className="min-w-0 flex-1 basis-28 font-semibold">{title}</h2>}
            {description && <p className="order-last mt-0.5 w-full max-w-3xl text-[13px] text-muted">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      <div className={cx("min-w-0 flex-1", !flush && "p-4")}>{children}</div>
      {footer && <div className="border-t px-4 py-2.5 text-xs leading-relaxed text-muted">{footer}</div>}
    </section>
  );
}
