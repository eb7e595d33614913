import type { CSSProperties } from "react";
import type { StepKind } from "@/lib/trajectories/outline";
import "./colours.css";

/** For a terminal's colour or a kind of token. One that has no colour here keeps the text's own. */
export function textColour(name: string | undefined): CSSProperties | undefined {
  return name ? { color: `var(--text-${name}, inherit)` } : undefined;
}

export const kindColour = (kind: StepKind): string => `var(--kind-${kind})`;
