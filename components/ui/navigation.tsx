"use client";

import {
  createContext,
  startTransition,
  useEffect,
  useMemo,
  useOptimistic,
  useRef,
  type ReactElement,
  type ReactNode,
} from "react";
import { focusOn } from "./jump-link";

/** An address that was asked for, and that the page does not show yet. */
export interface Destination {
  url: URL;
  /** Whether it waits for the server. */
  loading: boolean;
}

interface Navigator {
  /** Holds the destination until the navigation that starts in the same event has ended or been overtaken. */
  announce: (destination: Destination) => void;
  /** For event handlers, which may run twice between two renderings. */
  latest: () => Destination | null;
}

export const NavigatorContext = createContext<Navigator>({ announce: () => {}, latest: () => null });
export const DestinationContext = createContext<Destination | null>(null);

/** Knows where the reader is going, and shows that it is loading. */
export function Navigation({ children }: { children: ReactNode }): ReactElement {
  const [destination, show] = useOptimistic<Destination | null>(null);
  const latest = useRef<Destination | null>(null);
  useEffect(() => {
    if (!destination) return;
    return () => {
      if (latest.current !== destination) return;
      latest.current = null;
      // The router scrolls to the part that an address names, but leaves the keyboard on the link.
      const part = document.getElementById(destination.url.hash.slice(1));
      if (part) focusOn(part);
    };
  }, [destination]);
  const navigator = useMemo<Navigator>(
    () => ({
      announce(next) {
        latest.current = next;
        startTransition(() => show(next));
      },
      latest: () => latest.current,
    }),
    [show],
  );
  return (
    <NavigatorContext value={navigator}>
      <DestinationContext value={destination}>{children}</DestinationContext>
      <div aria-live="polite">
        {destination?.loading && (
          <p data-loading className="loading-note">
            Loading…
          </p>
        )}
      </div>
    </NavigatorContext>
  );
}
