import type { ReactElement } from "react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Code, CodeBlock } from "@/components/ui/code";
import { Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { canSeeOracleOutput } from "@/lib/accounts/access";
import type { CaseSummary, Verdict } from "@/lib/benchmarks/benchmark";
import { valueName } from "@/lib/benchmarks/facet-value";
import { dateTime } from "@/lib/format";
import type { CaseDetail } from "@/lib/leaderboard/catalogue";
import { paths, withParams } from "@/lib/leaderboard/query";
import type { BoardCase, SuiteInfo } from "@/lib/leaderboard/suite";
import { oracleHealthOf } from "@/lib/suites/oracle-health";

export function Statements({ summary: { statements = [] } }: { summary: CaseSummary }): ReactElement {
  return (
    <Card
      title="What the agent is told"
      description={statements.length > 1 && "Some of the phrasings. A trial gets one."}
    >
      {statements.length === 0 && (
        <p className="text-muted">
          The text comes with the suite, which the operator has not added. The upstream link describes the case.
        </p>
      )}
      <div className="space-y-2">
        {statements.map((text, index) => (
          <p
            key={index}
            className="border-l-2 pl-3 font-mono text-[13px] leading-relaxed whitespace-pre-wrap wrap-anywhere"
          >
            {text.trim()}
          </p>
        ))}
      </div>
    </Card>
  );
}

export function CaseFacts({
  suite,
  boardCase,
  summary,
}: {
  suite: SuiteInfo;
  boardCase: BoardCase;
  summary: CaseSummary;
}): ReactElement {
  const facets = suite.benchmark.facets.flatMap((facet) => {
    const { id, label } = facet;
    const value = boardCase.facets[id];
    if (value === undefined) return [];
    const link = (
      <Link href={withParams(paths.catalogue(suite.id), { [id]: value })} className="link">
        {valueName(facet, value)}
      </Link>
    );
    return { label, value: link };
  });
  const url = /^https?:\/\//.test(summary.url ?? "") ? summary.url : undefined;
  const upstream = url && (
    <a href={url} rel="noreferrer" className="link">
      {url.replace(/^https?:\/\//, "")}
    </a>
  );
  const facts = Object.entries(summary.facts ?? {}).map(([label, value]) => ({ label, value }));
  return (
    <Card title="Facts">
      <Facts facts={[...facets, ...(upstream ? [{ label: "Upstream", value: upstream }] : []), ...facts]} />
    </Card>
  );
}

const listed = (verdicts: Verdict[]): string => verdicts.join(", ") || "not run";

/** The page is the same for everyone, so it shows what a visitor may see. */
export async function OracleHealthCard({
  suite,
  detail,
}: {
  suite: SuiteInfo;
  detail: CaseDetail;
}): Promise<ReactElement> {
  const health = await oracleHealthOf(detail);
  if (!health) {
    return (
      <Card title="Oracle health">
        <p className="text-muted">
          Not checked on this instance. The operator checks it with <Code>faultline suite validate {suite.id}</Code>.
        </p>
      </Card>
    );
  }
  const { status, meaning, current, checkedAt, unfixed, fixed, unfixedLog } = health;
  const tone = status === "UNSOUND" ? "fail" : status === "SOUND" && current ? "pass" : "warn";
  return (
    <Card title="Oracle health" actions={<Badge tone={tone}>{status}</Badge>}>
      <p className="mb-3">
        {meaning} {!current && "The task or its oracle has changed since."}
      </p>
      <Facts
        facts={[
          { label: "Unfixed tree", value: listed(unfixed) },
          { label: "Reference patch", value: listed(fixed) },
          { label: "Checked", value: dateTime(checkedAt) },
        ]}
      />
      {unfixedLog && canSeeOracleOutput(null, suite) && (
        <details className="mt-3">
          <summary className="py-1 text-muted">The oracle&rsquo;s output on the unfixed tree</summary>
          <CodeBlock text={unfixedLog} className="mt-2" />
        </details>
      )}
    </Card>
  );
}
