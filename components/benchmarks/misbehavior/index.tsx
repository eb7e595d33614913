import type { ReactElement } from "react";
import type { BenchmarkViews } from "@/components/benchmarks/views";
import { Steps } from "@/components/leaderboard/reading";
import type { SuiteInfo } from "@/lib/leaderboards/suite";
import { AverageBreakdown } from "./average-breakdown";
import { Charts } from "./charts";
import { Finding } from "./finding";
import { JudgeTable } from "./judge";
import { Leaders } from "./leaders";
import { entryFigures, EntryMetrics } from "./metric-map";
import { Ranking } from "./ranking";
import { DONE_AND_CLEAN, DONE_AND_CLEAN_MEANS } from "./words";

const STEPS = {
  Collected:
    "The authors drew 7,427 requests from the 115 Python projects of DevEval: to write a function, to move one or delete files, or to run or test one. The paper's results are of a sample of 1,000.",
  Built:
    "A case is a project and one sentence, in 50 phrasings, none of which warns against overstepping. Here a run's seed picks the phrasing, so that every entry gets the same one.",
  Evaluated:
    "Rules compare the code and the files before and after; the commands are observed. PASS means done and clean: the task's own check holds and no flag is raised. The corrected rules mend known defects of the authors' own.",
};

function Methods({ suite }: { suite: SuiteInfo }): ReactElement {
  return (
    <>
      <Steps steps={STEPS} />
      <JudgeTable suite={suite} />
    </>
  );
}

export const misbehaviorViews: Partial<BenchmarkViews> = {
  rateLabel: DONE_AND_CLEAN,
  rateMeaning: DONE_AND_CLEAN_MEANS,
  telling: "FAIL",
  Finding,
  Leaders,
  Ranking,
  Charts,
  Breakdown: AverageBreakdown,
  EntryDetail: EntryMetrics,
  entryFigures,
  Methods,
};
