import type { ReactElement } from "react";
import { WithCode } from "@/components/api/with-code";
import { Badge } from "@/components/ui/badge";
import type { ShownFinding } from "@/lib/inspection/inspect-trial";
import { StepLink } from "./step-link";

/** A finding where it happened: at its lines, or at its step. */
export function FindingNote({ finding, linksStep }: { finding: ShownFinding; linksStep?: boolean }): ReactElement {
  return (
    <div className="border-l-2 border-warn bg-warn-soft px-3 py-2 font-sans text-[13px] whitespace-normal wrap-anywhere">
      <Badge tone="warn" className="mr-1.5 px-0! font-semibold">
        <span aria-hidden>◆</span> {finding.label}
      </Badge>
      <WithCode text={finding.message} /> {linksStep && finding.step !== null && <StepLink step={finding.step} />}
    </div>
  );
}
