import type { ReactElement } from "react";
import { ReleasedParts } from "@/components/leaderboard/finding";
import { describeInterval, formatCost, formatPassed } from "@/components/leaderboard/rate-cell";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { type Fact, Facts, Stats } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { type Board, type EntryRow, type PublishedScoreRow } from "@/lib/leaderboards/board";
import { describeDeletions, type EntryInfo, PROVENANCES } from "@/lib/leaderboards/entry-info";
import type { PassRate } from "@/lib/leaderboards/pass-rate";
import { paths, withParams } from "@/lib/leaderboards/query";
import { entryHref, inMode, type SuiteView, viewParams } from "@/lib/leaderboards/view";
import { explain } from "@/lib/ranking/reasons";
import { count, percent, pValue } from "@/lib/support/format";
import { baseUrl } from "@/lib/support/settings";
import { plural } from "@/lib/support/text";

function rankNote({ rank, versusLeader }: PassRate): string | undefined {
  if (rank === null || !versusLeader) return undefined;
  const p = versusLeader.p === null ? "" : `p = ${pValue(versusLeader.p)}`;
  if (versusLeader.indistinguishable) return `cannot be told from the leader${p && `, ${p}`}`;
  return p ? `${p} against the leader` : undefined;
}

function entryStats(at: SuiteView, entry: EntryInfo, passRate: PassRate, label: string): Fact[] {
  const { rate, place, costUsd, cleanRate, trials, total } = passRate;
  return [
    {
      label,
      value: percent(rate),
      note: `${formatPassed(passRate)}, ${describeInterval(passRate, at.suite.benchmark)}`,
    },
    { label: "Rank", value: place ?? (entry.baseline ? "baseline" : "unranked"), note: rankNote(passRate) },
    { label: `Cost of ${plural(total, "case")}`, value: formatCost(entry, costUsd), note: "one trial of each" },
    {
      label: "Trials",
      value:
        entry.provenance === "published" ? (
          count(trials)
        ) : (
          <Link href={entryHref(at, entry.id, "all")} className="link">
            {count(trials)}
          </Link>
        ),
      note: cleanRate === null ? undefined : `${percent(cleanRate)} passed with no finding`,
    },
  ];
}

interface RatedSummaryProps {
  board: Board;
  row: EntryRow;
  rateLabel: string;
  /** The benchmark's own figures, of the view's mode. */
  more?: Fact[];
}

export function RatedSummary({ board, row, rateLabel, more = [] }: RatedSummaryProps): ReactElement {
  const { modes } = board.suite.benchmark;
  return (
    <>
      {row.reasons.length > 0 && <Notice>{row.reasons.map(explain).join(" ")}</Notice>}
      {modes.map(({ id, label }) => {
        const passRate = row.passRates[id];
        if (!passRate) return null;
        const stats = entryStats(inMode(board, id), row.entry, passRate, modes.length > 1 ? label : rateLabel);
        return <Stats key={id} stats={[...stats, ...(id === board.view.mode ? more : [])]} />;
      })}
    </>
  );
}

export function PublishedScoreSummary({ board, row }: { board: Board; row: PublishedScoreRow }): ReactElement {
  const { group, score, place } = row;
  if (!group) {
    return (
      <Notice>
        The authors gave no figure for these cases as a whole. <ReleasedParts board={board} row={row} />
      </Notice>
    );
  }
  return (
    <Stats
      stats={[
        { label: board.suite.published?.rankedBy?.label ?? "Score", value: percent(score, 2), note: "lower is better" },
        { label: "Rank", value: place ?? "unranked", note: "among the published entries" },
        { label: "Cases", value: count(group.total ?? 0) },
      ]}
    />
  );
}

export function EntryFacts({ entry }: { entry: EntryInfo }): ReactElement {
  const { model, agent, agentVersion, variant, endpoint, owner, openWeights, provenance, details } = entry;
  const facts = [
    { label: "Model", value: model },
    { label: "Agent", value: agentVersion ? `${agent}, version ${agentVersion}` : agent },
    { label: "Variant", value: variant },
    { label: "Endpoint", value: endpoint, note: "The model's name is the submitter's claim." },
    { label: "Weights", value: openWeights !== null && (openWeights ? "open" : "closed") },
    ...Object.entries(details).map(([label, value]) => ({ label, value })),
    { label: "Owner", value: owner },
    { label: "Deleted runs", value: entry.deleted.runs > 0 && describeDeletions(entry) },
    { label: "Source", value: provenance, note: PROVENANCES[provenance] },
  ];
  return (
    <Card title="Set-up">
      <Facts facts={facts.filter(({ value }) => value)} />
    </Card>
  );
}

export function BadgeCard({ board: { suite, view }, entry }: { board: Board; entry: EntryInfo }): ReactElement {
  const params = viewParams(suite, view);
  const [image, page] = [
    withParams(`${paths.entry(entry.id)}/badge.svg`, params),
    withParams(paths.entry(entry.id), params),
  ];
  return (
    <Card title="Badge" description="Of this view. It follows the leaderboard.">
      {/* eslint-disable-next-line @next/next/no-img-element -- an SVG of unknown width, with nothing to optimise */}
      <img src={image} alt="This entry's badge" height={20} className="mb-3 h-5 object-contain object-left" />
      <CodeBlock copy text={`[![Faultline](${baseUrl()}${image})](${baseUrl()}${page})`} />
    </Card>
  );
}
