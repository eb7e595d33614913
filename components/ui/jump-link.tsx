"use client";

import type { ComponentProps, MouseEvent, ReactElement } from "react";
import { cx } from "./cx";

export const REVEAL = "reveal";

/** False if the element is out of sight. Whatever hides it then hears of that, opens, and jumps to it. */
export function reveal(element: HTMLElement): boolean {
  return element.dispatchEvent(new Event(REVEAL, { bubbles: true, cancelable: true }));
}

/** Has the keyboard go on from the element. */
export function focusOn(element: HTMLElement): void {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

export function jumpTo(element: HTMLElement): void {
  if (!reveal(element)) return;
  element.scrollIntoView();
  focusOn(element);
}

/** A link within the page. A plain one adds an entry to the history that the router cannot go back to. */
export function JumpLink({ to, ...props }: { to: string } & ComponentProps<"a">): ReactElement {
  function onClick(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    const target = document.getElementById(to);
    if (target) jumpTo(target);
  }
  return <a href={`#${to}`} onClick={onClick} {...props} />;
}

/** Seen only while it has the keyboard's focus. */
export function SkipLink({ className, ...props }: ComponentProps<typeof JumpLink>): ReactElement {
  const look = "absolute z-30 rounded-md border bg-surface px-3 py-2 not-focus:sr-only";
  return <JumpLink className={cx(look, className)} {...props} />;
}
