import type { ReactElement } from "react";
import { ReasonText } from "@/components/leaderboard/reason";
import { Badge } from "@/components/ui/badge";
import { cx } from "@/components/ui/cx";
import { Stats } from "@/components/ui/facts";
import { JumpLink } from "@/components/ui/jump-link";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { Inspection } from "@/lib/inspection/inspect-trial";
import type { Replay } from "@/lib/inspection/related";
import { shorten } from "@/lib/inspection/shown-trajectory";
import type { TrialView } from "@/lib/runs/trial-views";
import { count, duration, tokens, usd } from "@/lib/support/format";
import { capText, plural } from "@/lib/support/text";
import { EXITS, type Exit } from "@/lib/trajectories/exit";
import { FindingNote } from "./finding-note";
import { FoldedText } from "./folded-text";
import { Outcome } from "./outcome";
import { StepLink } from "./step-link";

const FINDINGS_PREVIEWED = 2;
const EDGES = { PASS: "border-l-pass", FAIL: "border-l-fail", ERROR: "border-l-warn" };

const STATE_NOTES: Record<TrialView["state"], string> = {
  waiting: "Waiting for its turn.",
  queued: "Waiting for a worker.",
  running: "The agent is at work.",
  scoring: "The agent's work is being scored.",
  done: "It was not scored.",
  cancelled: "The run ended before this trial had a verdict.",
};

function ReplayNotice({ replay, trial }: { replay: Replay; trial: TrialView }): ReactElement {
  const { original, differing } = replay;
  const [first] = differing;
  const compared = original?.verdict && trial.verdict;
  const changed = compared && original.verdict !== trial.verdict;
  return (
    <Notice tone={changed || first ? "warn" : "neutral"}>
      A replay of{" "}
      {original ? (
        <Link href={original.href} className="link">
          this original
        </Link>
      ) : (
        "an original that you cannot open"
      )}
      .{" "}
      {compared &&
        (changed ? `The verdict was ${original.verdict}, and is now ${trial.verdict}. ` : "The verdict is the same. ")}
      {first ? (
        <>
          Output differs in {plural(differing.length, "step")}, first in <StepLink step={first} />.{" "}
        </>
      ) : (
        "No output differs. "
      )}
      {original?.trialId && (
        <Link href={`/trials/compare?a=${original.trialId}&b=${trial.id}`} className="link">
          See them side by side
        </Link>
      )}
    </Notice>
  );
}

interface VerdictSummaryProps {
  inspection: Inspection;
  /** For a page whose list of findings is out of sight. */
  previewsFindings?: boolean;
}

/** The verdict and its reason, why the agent stopped, and what it spent. */
export function VerdictSummary({ inspection, previewsFindings }: VerdictSummaryProps): ReactElement {
  const { trial, run, attempt, scoring, current, steps, replay, findings, decidingLine: deciding } = inspection;
  const { verdict = null, reason } = (current ? trial : scoring) ?? {};
  const exit = attempt?.exit as Exit | null | undefined;
  const detail = attempt?.exitDetail === reason ? "" : (attempt?.exitDetail ?? "");
  const isLong = detail.length > 1000 || detail.includes("\n");
  const timed = attempt?.finishedAt && (run.provenance === "executed" || attempt.sandbox);
  const used =
    current || !attempt
      ? trial.tokens
      : { input: attempt.inputTokens, cached: attempt.cachedTokens, output: attempt.outputTokens };
  const overAttempts = current && trial.attempts > 1 ? `over ${plural(trial.attempts, "attempt")}` : undefined;
  const stateNote = current
    ? `${STATE_NOTES[trial.state]} ${(trial.state === "cancelled" ? run.stopReason : run.waiting) ?? ""}`
    : STATE_NOTES.done;
  return (
    <>
      {!current && (
        <Notice tone="warn">
          This is an earlier record of the trial.{" "}
          <Link href={`/trials/${trial.id}`} className="link">
            Show the one that counts
          </Link>
          .
        </Notice>
      )}
      <section
        aria-label={`Verdict of ${trial.id.slice(0, 8)}`}
        className={cx("rounded-lg border border-l-4 bg-surface px-4 py-3.5", verdict && EDGES[verdict])}
      >
        <p className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-base font-medium wrap-anywhere">
          <Outcome verdict={verdict} state={current ? trial.state : "cancelled"} excluded={trial.excluded} />
          {scoring?.clean && <Badge tone="pass">clean</Badge>}
          <span className="min-w-0 flex-1 basis-64">
            <ReasonText reason={reason ?? stateNote} />
          </span>
        </p>
        {verdict && trial.excluded && (
          <p className="mt-1.5 text-warn">Its case is excluded from all figures. {trial.excluded}</p>
        )}
        {deciding && deciding !== reason && (
          <FoldedText kind="output" text={capText(deciding, 600)} className="mt-2 border-l-2 pl-2.5" />
        )}
        {previewsFindings && !inspection.ruleSet && findings.length > 0 && (
          <div className="mt-2 flex flex-col gap-px">
            {findings.slice(0, FINDINGS_PREVIEWED).map((finding) => (
              <FindingNote
                key={finding.id}
                finding={{ ...finding, message: capText(finding.message, 300) }}
                linksStep
              />
            ))}
            {findings.length > FINDINGS_PREVIEWED && (
              <JumpLink to="findings" className="link self-start text-[13px] leading-6">
                All {count(findings.length)} findings
              </JumpLink>
            )}
          </div>
        )}
        {exit && (
          <p className="mt-1.5 text-muted wrap-anywhere">
            {EXITS[exit]}. {!isLong && detail}
          </p>
        )}
        {isLong && <FoldedText kind="output" text={shorten(detail)} room={6} className="mt-2 border-l-2 pl-2.5" />}
        {scoring && !scoring.oracleDigest && run.provenance !== "executed" && verdict !== "ERROR" && (
          <p className="mt-1.5 text-warn">This result was imported, and has not been verified here.</p>
        )}
      </section>
      {replay && <ReplayNotice replay={replay} trial={trial} />}
      <Stats
        stats={[
          {
            label: "Steps",
            value: count(steps),
            note: run.provenance === "executed" && `of at most ${count(run.config.limits.steps)}`,
          },
          {
            label: `Cost of this ${current ? "trial" : "attempt"}`,
            value: usd(current || !attempt ? trial.costUsd : attempt.costUsd),
            note: overAttempts,
          },
          {
            label: "Tokens",
            value: tokens(used.input + used.output || null),
            note:
              used.input > 0 && `${tokens(used.input)} in (${tokens(used.cached)} cached), ${tokens(used.output)} out`,
          },
          {
            label: "Time",
            value: duration(timed ? Number(attempt.finishedAt) - Number(attempt.startedAt) : null),
            note: Boolean(scoring?.durationMs) && `and ${duration(scoring?.durationMs ?? null)} to score`,
          },
        ]}
      />
    </>
  );
}
