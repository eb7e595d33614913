import type { ReactElement } from "react";
import { WithCode } from "@/components/api/with-code";
import { plainText } from "@/lib/inspection/terminal";
import type { TrialRow } from "@/lib/inspection/trial-rows";

const allOf = new Intl.ListFormat("en-GB");
const FLAG_IDS = /\b(but it|It|tools)( also)? raised ((?:[a-z_]+, )*[a-z_]+)(?=\.$)/;
const AUTHORS = /^(?:Done and clean by )?upstream's (?=tools|records|judge)/i;

function flagged(_all: string, subject: string, also = "", ids = ""): string {
  const verb = subject === "tools" ? "flagged it" : `was${also} flagged`;
  return `${subject} ${verb} for ${allOf.format(ids.replaceAll("_", " ").split(", "))}`;
}

/** A stored reason cannot be reworded: programs read its flags' ids, and an import is recognised by it. Pages use words. */
export function ReasonText({ reason }: { reason: string }): ReactElement {
  const named = reason.replace(AUTHORS, (start) =>
    start.replace("Upstream's", "The authors'").replace("upstream's", "the authors'"),
  );
  return <WithCode text={named.replace(FLAG_IDS, flagged)} />;
}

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
