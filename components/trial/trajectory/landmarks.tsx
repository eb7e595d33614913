import type { ReactElement } from "react";
import { StepLink } from "@/components/trial/step-link";

/** Explains the strip's marks, and links to the first of each. */
export function Landmarks({ firstEdit, flagged }: { firstEdit?: number; flagged: number[] }): ReactElement {
  return (
    <div className="flex flex-wrap gap-x-4 text-xs leading-6 text-muted @4xl:flex-col">
      {firstEdit && (
        <p>
          <span aria-hidden className="text-ink">
            ▼
          </span>{" "}
          First edit in <StepLink step={firstEdit} />
        </p>
      )}
      {flagged.length > 0 && (
        <p>
          <span aria-hidden className="text-warn">
            ◆
          </span>{" "}
          First finding in <StepLink step={Math.min(...flagged)} />
        </p>
      )}
      <p className="max-sm:hidden">
        Press <kbd className="font-mono text-ink">j</kbd> and <kbd className="font-mono text-ink">k</kbd> to move.
      </p>
    </div>
  );
}
