import type { Metadata } from "next";
import type { ReactElement } from "react";
import { BenchmarkCard } from "@/components/home/benchmark-card";
import { RecentRuns } from "@/components/home/recent-runs";
import { SubmitCard } from "@/components/home/submit-card";
import { pageMetadata } from "@/components/leaderboard/page-support";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import type { Term } from "@/lib/benchmarks/benchmark";
import { type Board, loadDefaultBoard } from "@/lib/leaderboards/board";
import { listSuites } from "@/lib/leaderboards/suite";

export const dynamic = "force-dynamic";

const TITLE = "How coding agents fix bugs, and where they overstep";
const DESCRIPTION =
  "Every figure from a run made here opens onto its evidence: the trial, the step, the diff, the oracle's output.";

export function generateMetadata(): Metadata {
  return { ...pageMetadata(TITLE, DESCRIPTION), title: { absolute: `Faultline: ${TITLE.toLowerCase()}` } };
}

/** The words on a benchmark's card that a newcomer does not have. */
function termsIn({ suite: { benchmark }, view }: Board): Term[] {
  const { facets, modes } = benchmark;
  return [...facets.filter(({ id }) => id in view.filter), ...(modes.length > 1 ? modes : [])];
}

export default async function HomePage(): Promise<ReactElement> {
  const suites = await listSuites();
  const real = suites.filter(({ starter }) => !starter);
  const leading = real.filter((suite) => suite === real.find(({ benchmark }) => benchmark === suite.benchmark));
  const boards = await Promise.all(leading.map(({ id }) => loadDefaultBoard(id)));
  return (
    <>
      <PageHeader title={TITLE} description={DESCRIPTION} />
      <div className="grid gap-5 lg:grid-cols-2">
        {boards.map((board) => (
          <BenchmarkCard
            key={board.suite.id}
            board={board}
            others={suites.filter(({ id, benchmark }) => benchmark === board.suite.benchmark && id !== board.suite.id)}
          />
        ))}
      </div>
      <p className="mt-2 text-xs text-muted">
        {boards.flatMap(termsIn).map(({ label, description }) => `${label}: ${description} `)}
        Ranges are 95% intervals, and ≈ marks a rate that cannot be told from the leader&rsquo;s. Published and fresh
        results are not like for like.{" "}
        <Link href="/methods" className="link">
          Methods
        </Link>
      </p>
      <div className="mt-5 grid gap-5 lg:grid-cols-[minmax(0,1fr)_24rem]">
        <RecentRuns />
        <SubmitCard />
      </div>
    </>
  );
}
