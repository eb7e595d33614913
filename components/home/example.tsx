import type { ReactElement } from "react";
import { WithCode } from "@/components/api/with-code";
import { benchmarkViews } from "@/components/benchmarks/views";
import { ReasonText } from "@/components/leaderboard/reason";
import { VerdictBadge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { findExample } from "@/lib/leaderboards/example";
import { paths } from "@/lib/leaderboards/query";
import type { SuiteInfo } from "@/lib/leaderboards/suite";

export async function ExampleCase({ suite }: { suite: SuiteInfo }): Promise<ReactElement> {
  const example = await findExample(suite.benchmark.id, benchmarkViews(suite).telling);
  if (!example) {
    return (
      <p className="text-muted">
        No model has a public verdict on {suite.benchmark.label} here yet, so there is no example to open.{" "}
        <Link href="/submit" className="link">
          Start a run
        </Link>{" "}
        on its starter suite, or{" "}
        <Link href="/suites" className="link">
          read the cases
        </Link>
        .
      </p>
    );
  }
  const { trialId, verdict, reason, task, starter, model, agent, baseline } = example;
  return (
    <>
      <h3 className="text-xs font-medium text-muted">
        One case, from {example.suite}
        {starter && ", a small stand-in for the real suite"}
      </h3>
      <p className="mt-1 line-clamp-2 border-l-2 border-line-strong pl-2.5 wrap-anywhere">
        <WithCode text={task} />
      </p>
      <p className="mt-1.5 line-clamp-2 text-[13px] text-muted wrap-anywhere">
        <VerdictBadge verdict={verdict} /> <ReasonText reason={reason ?? ""} />
      </p>
      <Link href={paths.trial(trialId)} className="link mt-1 inline-block text-[13px] leading-6 wrap-anywhere">
        Open this trial of {baseline ? `${agent}, a script and not a model` : (model ?? agent)}
      </Link>
    </>
  );
}
