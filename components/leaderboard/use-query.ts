import { useSearchParams } from "next/navigation";
import { withParams, type Params } from "@/lib/leaderboard/query";

interface QueryState {
  get: (name: string) => string | undefined;
  all: Record<string, string>;
  /** This page with some parameters changed, from the first of its pages. */
  hrefWith: (changes: Params) => string;
}

/** Sorting and filters live in the URL alone, so that links, reloads and the back button all keep them. */
export function useQuery(): QueryState {
  const all = Object.fromEntries(useSearchParams());
  return {
    all,
    get: (name) => all[name]?.trim() || undefined,
    hrefWith: (changes) => withParams("", { ...all, page: undefined, ...changes }) || "?",
  };
}
