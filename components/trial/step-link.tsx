import type { ReactElement, ReactNode } from "react";

interface StepLinkProps {
  step: number;
  className?: string;
  children?: ReactNode;
}

/** The trajectory in the same `data-steps` element takes over the click. Otherwise it is an ordinary link. */
export function StepLink({ step, className = "link", children }: StepLinkProps): ReactElement {
  return (
    <a href={`?step=${step}`} data-step={step} className={`whitespace-nowrap ${className}`}>
      {children ?? `step ${step}`}
    </a>
  );
}
