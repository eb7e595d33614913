import type { ReactElement } from "react";
import { trialsHref } from "@/components/cases/case-columns";
import { ChartCard } from "@/components/charts/chart-card";
import { Downloads } from "@/components/leaderboard/downloads";
import { entryColumn } from "@/components/leaderboard/data-table";
import { type Look, type Square, SquareLegend, Squares } from "@/components/leaderboard/squares";
import { type Board, allRows } from "@/lib/leaderboards/board";
import { pair } from "@/lib/leaderboards/compare";
import { distinctNames, type EntryInfo } from "@/lib/leaderboards/entry-info";
import { paths } from "@/lib/leaderboards/query";
import type { Sheet } from "@/lib/leaderboards/sheet";
import type { BoardCase } from "@/lib/leaderboards/suite";
import { compareHref, figureCaption } from "@/lib/leaderboards/view";
import { pValue } from "@/lib/support/format";
import { sum } from "@/lib/support/numbers";

const EFFECTS = ["fixed", "broke", "both", "neither"] as const;

const MOST_DRAWN = 12;

type Effect = (typeof EFFECTS)[number];

interface ContextEffects {
  /** Those that any row has, the most often passed first. */
  cases: BoardCase[];
  rows: { entry: EntryInfo; effects: Map<number, Effect>; counts: Record<Effect, number>; p: number }[];
  drawn: ContextEffects["rows"];
  /** Of the rows that are drawn. */
  totals: Record<Effect, number>;
}

const PASSES: Record<Effect, number> = { fixed: 1, broke: 1, both: 2, neither: 0 };

function byEffect(count: (effect: Effect) => number): Record<Effect, number> {
  return { fixed: count("fixed"), broke: count("broke"), both: count("both"), neither: count("neither") };
}

/** What the debugging notes did to each entry's rate on each case. */
export function contextEffects(board: Board): ContextEffects {
  const all = allRows(board).flatMap(({ entry, passRates: { symptom, context } }) => {
    const pairing = symptom && context && pair(symptom.caseTotals, context.caseTotals);
    const counts = entry.baseline || entry.provenance === "published" || (symptom?.ranked && context?.ranked);
    if (!pairing?.cases || !counts) return [];
    const ids = { ...pairing, fixed: pairing.onlySecond, broke: pairing.onlyFirst };
    const effects = new Map(EFFECTS.flatMap((effect) => ids[effect].map((id) => [id, effect] as const)));
    return { entry, effects, counts: byEffect((effect) => ids[effect].length), p: pairing.p };
  });
  // Scripts would blur the models' counts, so they stand in only while there is no model.
  const models = all.filter(({ entry }) => !entry.baseline);
  const rows = models.length > 0 ? models : all;
  const drawn = rows.slice(0, MOST_DRAWN);
  const passes = ({ id }: BoardCase): number => sum(drawn.map(({ effects }) => PASSES[effects.get(id) ?? "neither"]));
  return {
    cases: board.cases
      .filter(({ id }) => rows.some(({ effects }) => effects.has(id)))
      .sort((a, b) => passes(b) - passes(a)),
    rows,
    drawn,
    totals: byEffect((effect) => sum(drawn.map(({ counts }) => counts[effect]))),
  };
}

const LOOKS: Record<Effect, Look> = {
  fixed: { label: "Fixed by context", sign: "+", colours: "bg-accent text-on-accent" },
  broke: { label: "Broken by context", sign: "−", colours: "bg-fail text-on-accent" },
  both: { label: "Passed both ways", sign: "•", colours: "bg-accent/20" },
  neither: { label: "Failed both ways", sign: "", colours: "border bg-subtle" },
};

const GRID_NAME = "The effect of context, by entry and case";

function gridSheet({ cases, rows }: ContextEffects): Sheet {
  const names = distinctNames(rows.map(({ entry }) => entry));
  return {
    columns: ["Entry", ...cases.map(({ name }) => name)],
    rows: rows.map(({ entry, effects }) => [
      names.get(entry.id) ?? null,
      ...cases.map(({ id }) => effects.get(id) ?? null),
    ]),
  };
}

export function ContextGrid({ board }: { board: Board }): ReactElement {
  const effects = contextEffects(board);
  const { cases, rows, drawn, totals } = effects;
  type Row = (typeof rows)[number];
  const names = distinctNames(rows.map(({ entry }) => entry));
  const whose = drawn.length < rows.length ? ` These are the first ${drawn.length} of ${rows.length} entries.` : "";
  const scripts = drawn[0]?.entry.baseline ? " These are baselines, as no model has both modes yet." : "";
  const toSquare = ({ entry, effects }: Row, { id, name }: BoardCase): Square | null => {
    const [effect, suiteId] = [effects.get(id), board.suite.id];
    if (!effect) return null;
    return [effect, entry.provenance === "published" ? paths.case(suiteId, name) : trialsHref(suiteId, name, entry.id)];
  };
  return (
    <ChartCard
      width="full"
      description={`Context fixed ${totals.fixed} and broke ${totals.broke}.${whose}${scripts} A square opens an entry's results of a case; with repeats, fixed means passed more often. A name compares that entry's two modes.`}
      caption={figureCaption(board, "Each entry's result with context, against symptom only.")}
      empty="It needs results of single cases in both modes. The authors released those for Tier 1 only; a run with both modes adds more."
      table={{
        name: "What context fixed and broke",
        rows,
        columns: [
          entryColumn(rows),
          ...EFFECTS.map((effect) => ({
            label: LOOKS[effect].label,
            value: ({ counts }: Row) => counts[effect],
            format: String,
          })),
          { label: "Paired p", value: ({ p }) => p, format: pValue },
        ],
      }}
    >
      <div className="mb-3 flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
        <SquareLegend looks={LOOKS} counts={totals} />
        <span data-not-drawn className="-mr-1.5 flex items-center gap-2 text-xs text-muted">
          Every square <Downloads name={GRID_NAME} sheet={gridSheet(effects)} />
        </span>
      </div>
      <Squares
        name={GRID_NAME}
        looks={LOOKS}
        columns={cases.map(({ name }) => ({ label: name, href: paths.case(board.suite.id, name) }))}
        rows={drawn.map((row) => ({
          label: names.get(row.entry.id) ?? "",
          href: compareHref(board, { a: row.entry.id, b: row.entry.id, modeA: "symptom", modeB: "context" }),
          squares: cases.map((one) => toSquare(row, one)),
        }))}
      />
    </ChartCard>
  );
}
