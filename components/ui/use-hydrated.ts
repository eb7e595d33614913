import { useSyncExternalStore } from "react";

const never = (): (() => void) => () => {};

/** False until the page's script has taken over. A form sent before that would lose what was typed. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
}
