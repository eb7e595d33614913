import type { ReactElement, ReactNode } from "react";
import { Link } from "./link";

interface PageHeaderProps {
  title: ReactNode;
  description?: ReactNode;
  /** The pages above this one, outermost first. */
  crumbs?: { href: string; label: string }[];
  badges?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({ title, description, crumbs, badges, actions }: PageHeaderProps): ReactElement {
  return (
    <div className="mb-5 flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-80">
        {crumbs && (
          <nav aria-label="Breadcrumb" className="mb-1 flex flex-wrap gap-x-1.5 text-[13px] leading-6 text-muted">
            {crumbs.map(({ href, label }) => (
              <span key={href} className="wrap-anywhere">
                <Link href={href} className="quiet-link">
                  {label}
                </Link>
                <span aria-hidden className="ml-1.5">
                  /
                </span>
              </span>
            ))}
          </nav>
        )}
        <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
          <h1 className="text-[22px] leading-8 font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {badges}
        </div>
        {description && <div className="mt-0.5 max-w-4xl text-muted">{description}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}
