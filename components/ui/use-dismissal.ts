import { type RefObject, useEffect, useRef } from "react";

/** Closes a `<details>` on Escape, and on any click outside the part that `keptBy` names. */
export function useDismissal(keptBy: "details" | "summary"): RefObject<HTMLDetailsElement | null> {
  const details = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    function close(event: Event): void {
      const inside = keptBy === "summary" ? details.current?.firstElementChild : details.current;
      const stays = "key" in event ? event.key !== "Escape" : inside?.contains(event.target as Node);
      if (!stays) details.current?.removeAttribute("open");
    }
    const listening = new AbortController();
    for (const type of ["click", "keydown"]) document.addEventListener(type, close, { signal: listening.signal });
    return () => listening.abort();
  }, [keptBy]);
  return details;
}
