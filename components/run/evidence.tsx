import type { ReactElement } from "react";
import { ChartCard } from "@/components/charts/chart-card";
import { Lines } from "@/components/charts/lazy";
import { ACCENT, MUTED } from "@/components/charts/theme";
import { RepeatsCard } from "@/components/leaderboard/repeats";
import { type Fact, Stats } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { BenchmarkInfo } from "@/lib/benchmarks/benchmark";
import { runTallies, type WeighedCase, weighedCases } from "@/lib/inspection/run-evidence";
import { paths } from "@/lib/leaderboards/query";
import { DECISIVE_EVIDENCE } from "@/lib/ranking/differences";
import type { Interval } from "@/lib/ranking/statistics";
import { describeComparison } from "@/lib/runs/describe-comparison";
import type { RunView } from "@/lib/runs/views";
import { count, decimal, percent, usd } from "@/lib/support/format";
import { plural } from "@/lib/support/text";
import { isActive } from "@/lib/trials/status";

type Comparison = NonNullable<RunView["comparison"]>;

const isOpen = ([low, high]: Interval): boolean => low < high;

function formatRate(rate: Interval): string {
  return isOpen(rate) ? `${percent(rate[0], 0)} to ${percent(rate[1], 0)}` : percent(rate[0], 0);
}

function whatNext(run: RunView, { decided, continued, canContinue, cases, sharedCases }: Comparison): string {
  if (continued) return "The run was then continued.";
  if (isActive(run)) return decided ? "Trials that had begun are finishing." : "It stops as soon as it is.";
  const next = canContinue ? " Continuing it runs only the trials that are left." : "";
  if (decided) return next;
  return cases < sharedCases
    ? "The run ended first. A retry goes on from here."
    : `That does not make them equal: a small gap takes more cases to show.${next}`;
}

function savings(run: RunView, { decided, continued, savedUsd }: Comparison): Fact {
  const label = "Saved";
  if (continued) return { label, value: "–", note: "the spared trials were taken up" };
  if (!decided) return { label, value: "–", note: isActive(run) ? "known once it is decided" : "it was not decided" };
  const spared = plural(run.trials.cancelled, "trial");
  if (!savedUsd) return { label, value: spared, note: savedUsd === null && "the model is unpriced" };
  return { label, value: `about ${usd(savedUsd)}`, note: `${spared} not run, at this run's mean cost` };
}

/** How a run with `stop` fares against the other. */
export async function ComparisonEvidence({ run }: { run: RunView }): Promise<ReactElement | null> {
  const { comparison } = run;
  if (!comparison) return null;
  const cases = await weighedCases(run);
  const won = cases.filter(({ ours, theirs }) => ours[0] > theirs[1]).length;
  const lost = cases.filter(({ ours, theirs }) => ours[1] < theirs[0]).length;
  const open = cases.filter(({ ours, theirs }) => isOpen(ours) || isOpen(theirs)).length;
  const name = "The evidence, case by case";
  return (
    <section aria-label="Comparison" className="flex flex-col gap-4">
      <Notice tone={!comparison.decided ? "neutral" : comparison.better === run.id ? "pass" : "fail"}>
        <strong className="font-medium text-ink">{describeComparison(run.id, comparison)}</strong>{" "}
        {whatNext(run, comparison)}{" "}
        <Link href={`/runs/${comparison.against}`} className="link">
          The other run
        </Link>
      </Notice>
      <Stats
        stats={[
          { label: "Evidence", value: decimal(comparison.evidence), note: `decided at ${DECISIVE_EVIDENCE}` },
          {
            label: "Cases that differ",
            value: `${count(won)} won, ${count(lost)} lost`,
            note: open > 0 && `${plural(open, "case")} with an ERROR or a cut trial, which helps neither run`,
          },
          savings(run, comparison),
        ]}
      />
      <ChartCard<WeighedCase>
        width="full"
        height={200}
        description="Cases count in the seeded order, whatever order they finish in. Between equal runs the line reaches the mark at most one time in twenty."
        caption={`${run.name}, against ${comparison.againstName}.`}
        empty="The two runs have not differed on any case that has counted."
        legend={[
          { label: "Evidence that the runs differ", colour: ACCENT },
          { label: "Decided", colour: MUTED, dashed: true },
        ]}
        table={{
          name,
          rows: cases.filter(({ ours, theirs }) => ours[0] !== theirs[1] || ours[1] !== theirs[0]),
          columns: [
            { label: "Order", value: ({ number }) => number },
            {
              label: "Case",
              value: (one) => one.name,
              show: (one) => (
                <Link href={paths.case(run.suite, one.name)} className="quiet-link font-mono text-[13px]">
                  {one.name}
                </Link>
              ),
            },
            { label: "This run", value: ({ ours }) => formatRate(ours) },
            { label: "The other", value: ({ theirs }) => formatRate(theirs) },
            { label: "Evidence", value: ({ evidence }) => evidence, format: decimal },
          ],
        }}
      >
        <Lines
          title={name}
          threshold={DECISIVE_EVIDENCE}
          x={{ label: "Cases", values: [0, ...cases.map(({ number }) => number)], whole: true }}
          series={[{ label: "Evidence", colour: ACCENT, values: [1, ...cases.map(({ evidence }) => evidence)] }]}
        />
      </ChartCard>
    </section>
  );
}

export async function RunRepeats({ run, info }: { run: RunView; info: BenchmarkInfo }): Promise<ReactElement | null> {
  if (!(run.config.repeats > 1)) return null;
  const tallies = await runTallies(run);
  const modes = info.modes.filter(({ id }) => run.config.modes.includes(id));
  const series = modes.map(({ id, label }) => ({ label, cases: tallies.filter(({ mode }) => mode === id) }));
  return <RepeatsCard series={series} />;
}
