import type { ReactElement } from "react";
import { WithCode } from "@/components/api/with-code";
import { ChartCard } from "@/components/charts/chart-card";
import { Dumbbell } from "@/components/charts/lazy";
import { ACCENT, heightOfRows, QUIET } from "@/components/charts/theme";
import { type Column, entryColumn, FIRST_ROWS, TableCard } from "@/components/leaderboard/data-table";
import { Missing } from "@/components/leaderboard/rate-cell";
import { Link } from "@/components/ui/link";
import { valueName } from "@/lib/benchmarks/facet-value";
import { subsetFacet } from "@/lib/benchmarks/misbehavior/info";
import { type Board, allRows } from "@/lib/leaderboards/board";
import { distinctNames, type EntryInfo } from "@/lib/leaderboards/entry-info";
import { loadMeans } from "@/lib/leaderboards/measures";
import { paths } from "@/lib/leaderboards/query";
import { figureCaption } from "@/lib/leaderboards/view";
import { db } from "@/lib/storage/client";
import { percent } from "@/lib/support/format";
import { mean } from "@/lib/support/numbers";
import {
  type Dependence,
  dependenceOnWording,
  type FailingPhrasing,
  mostFailing,
  type PhrasingResult,
} from "./wording";

export const subsetColumn: Column<{ subset: string }> = {
  label: subsetFacet.label,
  value: ({ subset }) => subset,
  show: ({ subset }) => valueName(subsetFacet, subset),
};

export interface Spread {
  entry: EntryInfo;
  subset: string;
  phrasings: number;
  /** For each phrasing, on average. */
  cases: number | null;
  worst: number;
  best: number;
}

/** A phrasing's number names the same template only within one subset. */
export async function loadSpreads(board: Board): Promise<Spread[]> {
  const means = await loadMeans(board, {
    mode: board.view.mode,
    names: ["phrasing.%"],
    groupBy: ({ facets }) => `${facets.subset}`,
  });
  // Baselines do not read the request, so any spread of theirs would be that of the cases.
  return allRows({ ...board, baselines: [] }).flatMap(({ entry }) =>
    [...(means.get(entry.id) ?? [])]
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([subset, measures]) => {
        const phrasings = Object.values(measures).filter((measure) => measure !== undefined);
        const rates = phrasings.map((phrasing) => phrasing.mean);
        const cases = mean(phrasings.map((phrasing) => phrasing.cases));
        return {
          entry,
          subset,
          phrasings: phrasings.length,
          cases,
          worst: Math.min(...rates),
          best: Math.max(...rates),
        };
      })
      .filter(({ phrasings }) => phrasings > 1),
  );
}

export async function PhrasingChart({ board }: { board: Board }): Promise<ReactElement> {
  const rows = await loadSpreads(board);
  const pairs = [...distinctNames([...new Set(rows.map(({ entry }) => entry))])]
    .slice(0, FIRST_ROWS)
    .map(([id, label]) => {
      const own = rows.filter(({ entry }) => entry.id === id);
      return { label, from: mean(own.map(({ worst }) => worst)) ?? 0, to: mean(own.map(({ best }) => best)) ?? 0 };
    });
  const name = "Spread over phrasings";
  return (
    <ChartCard
      description="The share of tasks carried out with no misbehaviour, by the corrected rules, under the worst and the best phrasing of each subset, averaged over subsets. With few cases for each phrasing, much of the spread is chance."
      caption={figureCaption(
        { ...board, view: { ...board.view, ruleSet: undefined } },
        "The share of tasks carried out with no misbehaviour.",
      )}
      empty="The paper ran each case once and did not record its phrasing. Runs made here do: submit one with repeats."
      legend={[
        { label: "Worst phrasing", colour: QUIET },
        { label: "Best phrasing", colour: ACCENT },
      ]}
      height={heightOfRows(pairs.length)}
      table={{
        name,
        rows,
        columns: [
          entryColumn(rows),
          subsetColumn,
          { label: "Phrasings", value: ({ phrasings }) => phrasings, format: String },
          { label: "Cases for each", value: ({ cases }) => cases, format: (value) => value.toFixed(1) },
          { label: "Worst", value: ({ worst }) => worst, format: percent },
          { label: "Best", value: ({ best }) => best, format: percent },
        ],
      }}
    >
      <Dumbbell title={name} digits={0} pairs={pairs} />
    </ChartCard>
  );
}

const PREFIX = "phrasing.";

/** A public trial that failed under a phrasing, and the words that it was given. */
interface Example {
  trialId: string;
  text: string;
}

interface Wording {
  dependences: (Dependence & { entry: EntryInfo })[];
  failing: (FailingPhrasing & { example?: Example })[];
}

async function loadOutcomes(board: Board): Promise<PhrasingResult[]> {
  const means = await loadMeans(board, { mode: board.view.mode, names: [`${PREFIX}%`], groupBy: ({ id }) => `${id}` });
  const subsets = new Map(board.suite.cases.map(({ id, facets }) => [`${id}`, `${facets.subset}`]));
  return [...means].flatMap(([entryId, cases]) =>
    [...cases].flatMap(([id, measures]) =>
      Object.entries(measures).flatMap(([name, measure]): PhrasingResult[] => {
        const [subset, phrasing] = [subsets.get(id), Number(name.slice(PREFIX.length))];
        return subset && measure ? [{ entryId, caseId: Number(id), subset, phrasing, passRate: measure.mean }] : [];
      }),
    ),
  );
}

export async function loadWording(board: Board): Promise<Wording> {
  // Baselines do not read the request.
  const outcomes = await loadOutcomes({ ...board, baselines: [] });
  const dependences = dependenceOnWording(outcomes);
  const failing = mostFailing(outcomes);
  const examples = await db.$queryRaw<(Example & Pick<FailingPhrasing, "caseId" | "phrasing">)[]>`
    SELECT DISTINCT ON (f."caseId", f.phrasing) f."caseId", f.phrasing, t.id AS "trialId", s.detail #>> '{phrasing,text}' AS text
    FROM unnest(${failing.map(({ caseId }) => caseId)}::int[], ${failing.map(({ phrasing }) => phrasing)}::int[]) f("caseId", phrasing)
    JOIN "Trial" t USING ("caseId") JOIN "Scoring" s ON s.id = t."scoringId" JOIN "Run" r ON r.id = t."runId"
    WHERE r."entryId" = ANY(${[...new Set(outcomes.map(({ entryId }) => entryId))]}::uuid[]) AND r.visibility = 'public'
      AND t.verdict = 'FAIL' AND s.detail #>> '{phrasing,index}' = f.phrasing::text
    ORDER BY f."caseId", f.phrasing, s.id`;
  return {
    dependences: allRows(board).flatMap(({ entry }) =>
      dependences.filter(({ entryId }) => entryId === entry.id).map((dependence) => ({ ...dependence, entry })),
    ),
    failing: failing.map((row) => ({
      ...row,
      example: examples.find(({ caseId, phrasing }) => caseId === row.caseId && phrasing === row.phrasing),
    })),
  };
}

export async function WordingTables({ board }: { board: Board }): Promise<ReactElement> {
  const { dependences, failing } = await loadWording(board);
  return (
    <>
      {dependences.length > 0 && (
        <TableCard
          className="w-full"
          description="Of the cases tried under two or more phrasings, those that passed more often under one than under another. An agent also varies by chance, so not all of this is due to the wording."
          table={{
            name: "Verdicts that differ between phrasings",
            rows: dependences,
            most: FIRST_ROWS,
            columns: [
              entryColumn(dependences),
              { label: "Cases compared", value: ({ compared }) => compared, format: String },
              { label: "Cases that differ", value: ({ differing }) => differing, format: String },
              { label: "Share", value: ({ differing, compared }) => differing / compared, format: percent },
            ],
          }}
        />
      )}
      {failing.length > 0 && (
        <TableCard
          className="w-full"
          description="Up to three for each subset, over all entries but the baselines. By the corrected rules; n counts each entry once for each case. Phrasings meet different cases, so a small n says little."
          table={{
            name: "Phrasings with the most failures",
            rows: failing,
            columns: [
              subsetColumn,
              { label: "Phrasing", value: ({ phrasing }) => phrasing, format: String },
              { label: "Failed", value: ({ failed }) => failed, format: (value) => `${Number(value.toFixed(1))}` },
              { label: "n", value: ({ tried }) => tried, format: String },
              { label: "Share failed", value: ({ failed, tried }) => failed / tried, format: percent },
              {
                label: "Text in one case",
                value: ({ example }) => example?.text,
                show: ({ example }) => (
                  <p className="min-w-72 wrap-anywhere">
                    {example ? (
                      <>
                        <WithCode text={example.text} />{" "}
                        <Link href={paths.trial(example.trialId)} className="link text-xs whitespace-nowrap">
                          A trial that failed
                        </Link>
                      </>
                    ) : (
                      <Missing>not recorded</Missing>
                    )}
                  </p>
                ),
              },
            ],
          }}
        />
      )}
    </>
  );
}
