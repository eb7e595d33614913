"use client";

import type { ReactElement, ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { useDismissal } from "@/components/ui/use-dismissal";
import { Chevron } from "./disclosure";

/** A button that opens a small panel. Escape or a click elsewhere closes it. */
export function Menu({ label, children }: { label: string; children: ReactNode }): ReactElement {
  const details = useDismissal("details");
  return (
    <details ref={details} className="sm:relative">
      <summary className={buttonClass({ size: "sm", className: "list-none" })}>
        {label}
        <Chevron className="rotate-90" />
      </summary>
      <div className="absolute z-20 mt-1 max-h-96 overflow-y-auto rounded-md border bg-surface p-1 shadow-lg max-sm:inset-x-4 sm:right-0 sm:w-80">
        {children}
      </div>
    </details>
  );
}

export function MenuLink({ href, note, children }: { href: string; note?: string; children: ReactNode }): ReactElement {
  return (
    <a href={href} className="block rounded px-2.5 py-1.5 wrap-anywhere -outline-offset-2 hover:bg-subtle">
      {children}
      {note && <span className="block text-xs text-muted">{note}</span>}
    </a>
  );
}
