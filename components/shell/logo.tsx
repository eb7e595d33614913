import type { ReactElement } from "react";

/** Strata that have slipped along a fault. */
export function Logo(): ReactElement {
  return (
    <svg aria-hidden viewBox="0 0 24 24" className="size-5">
      <path className="fill-ink" d="M1 2h14l-1.2 4H1zM1 8h12.2L12 12H1zM1 14h10.4l-1.2 4H1z" />
      <path className="fill-accent" d="M16.3 6H23v4h-7.9zM14.5 12H23v4h-9.7zM12.7 18H23v4H11.5z" />
    </svg>
  );
}
