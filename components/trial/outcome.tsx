import type { ReactElement } from "react";
import { Badge, VerdictBadge } from "@/components/ui/badge";
import type { TrialView } from "@/lib/runs/trial-views";

/** The verdict, or where the trial stands without one. */
export function Outcome({ verdict, state }: Pick<TrialView, "verdict" | "state">): ReactElement {
  if (verdict) return <VerdictBadge verdict={verdict} />;
  return <Badge tone={state === "running" || state === "scoring" ? "accent" : "neutral"}>{state}</Badge>;
}

export function isUnfinished({ state }: Pick<TrialView, "state">): boolean {
  return state !== "done" && state !== "cancelled";
}
