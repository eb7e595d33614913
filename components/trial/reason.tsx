import type { ReactElement } from "react";
import { ReasonText } from "@/components/leaderboard/reason-text";
import { plainText } from "@/lib/inspection/terminal";
import type { TrialRow } from "@/lib/inspection/trial-rows";

/** In a list of trials. A failure's own line stands alone if it states the verdict, and else above the reason. */
export function Reason({
  verdict,
  reason,
  decidingLine,
}: Pick<TrialRow, "verdict" | "reason" | "decidingLine">): ReactElement {
  const line = verdict && verdict !== "PASS" && decidingLine !== reason ? plainText(decidingLine ?? "") : "";
  return (
    <div className="min-w-64 text-[13px] wrap-anywhere">
      {line && (
        <p title={line} className="line-clamp-2 font-mono text-xs leading-5">
          {line}
        </p>
      )}
      {!line.startsWith(`${verdict}`) && (
        <p className="line-clamp-2 text-muted">
          <ReasonText reason={reason ?? ""} />
        </p>
      )}
    </div>
  );
}
