"use client";

import { useEffect, useRef, type ComponentProps, type ReactElement } from "react";

/** A row of links that scrolls sideways, and starts with the one at the address `current` in sight. */
export function ScrollingNav({ current, ...props }: { current?: string } & ComponentProps<"nav">): ReactElement {
  const ref = useRef<HTMLElement>(null);
  useEffect(() => {
    const nav = ref.current;
    const link = nav?.querySelector("[aria-current]")?.getBoundingClientRect();
    if (!nav || !link) return;
    // Not `scrollIntoView`, which would move the page as well.
    const { left, right } = nav.getBoundingClientRect();
    if (link.left < left || link.right > right) nav.scrollLeft += (link.left + link.right - left - right) / 2;
  }, [current]);
  return <nav ref={ref} {...props} />;
}
