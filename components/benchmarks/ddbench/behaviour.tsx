import type { ReactElement } from "react";
import { ChartCard } from "@/components/charts/chart-card";
import { ACCENT, QUIET } from "@/components/charts/theme";
import { type Column, TableCard } from "@/components/leaderboard/data-table";
import { share } from "@/components/leaderboard/rate-cell";
import { ddbenchInfo } from "@/lib/benchmarks/ddbench/info";
import { type Board, allRows } from "@/lib/leaderboards/board";
import { distinctNames } from "@/lib/leaderboards/entry-info";
import { loadMeans, WHOLE } from "@/lib/leaderboards/measures";
import { figureCaption, filterLabel } from "@/lib/leaderboards/view";
import { signedPercent, tokens } from "@/lib/support/format";
import { mean } from "@/lib/support/numbers";
import { plural } from "@/lib/support/text";
import { type ByMode, publishedTables } from "./tables";

const FIGURES = {
  tokens: "Tokens",
  steps: "Steps",
  steps_to_first_edit: "Steps to first edit",
  reads: "Reads",
  explores: "Searches",
  edits: "Edits",
};

/** Without a ranked entry, others are drawn one by one. */
const MOST_TILED = 4;

interface Source {
  label: string;
  /** By figure. */
  means: Partial<Record<string, ByMode>>;
}

const { modes } = ddbenchInfo;

function figureFormat(figure: string): (value: number) => string {
  return figure === "tokens" ? tokens : (value) => value.toFixed(1);
}

function meansFrom(getMean: (figure: string, mode: string) => number | undefined): Source["means"] {
  const byMode = (figure: string): ByMode => Object.fromEntries(modes.map(({ id }) => [id, getMean(figure, id)]));
  return Object.fromEntries(Object.keys(FIGURES).map((figure) => [figure, byMode(figure)]));
}

/** By entry id. With the prefix `upstream.`, commands are counted by the authors' classifier. */
async function loadBehaviour(board: Board, prefix = ""): Promise<Map<string, Source["means"]>> {
  const measureName = (figure: string): string => (["tokens", "steps"].includes(figure) ? figure : prefix + figure);
  const names = Object.keys(FIGURES).map(measureName);
  const loaded = new Map(
    await Promise.all(modes.map(async ({ id }) => [id, await loadMeans(board, { mode: id, names })] as const)),
  );
  const ids = new Set([...loaded.values()].flatMap((means) => [...means.keys()]));
  return new Map(
    [...ids].map((id) => [
      id,
      meansFrom((figure, mode) => loaded.get(mode)?.get(id)?.get(WHOLE)?.[measureName(figure)]?.mean),
    ]),
  );
}

type Row = Source & { mode: (typeof modes)[number] };

function behaviourTable(
  name: string,
  heading: string,
  sources: Source[],
): { name: string; rows: Row[]; columns: Column<Row>[] } {
  return {
    name,
    rows: sources
      .flatMap((source) => modes.map((mode) => ({ ...source, mode })))
      .filter(({ means, mode }) => means.steps?.[mode.id] !== undefined),
    columns: [
      { label: heading, value: ({ label }) => label },
      { label: "Mode", value: ({ mode }) => mode.label },
      ...Object.entries(FIGURES).map(([figure, label]) => ({
        label,
        value: ({ means, mode }: Row) => means[figure]?.[mode.id],
        format: figureFormat(figure),
      })),
    ],
  };
}

export async function BehaviourChart({ board }: { board: Board }): Promise<ReactElement> {
  const behaviour = await loadBehaviour(board, "upstream.");
  const entries = [...distinctNames(allRows(board).map(({ entry }) => entry))].flatMap(([id, label]) => {
    const means = behaviour.get(id);
    return means ? { label, means } : [];
  });
  // The modes are compared, so each must hold the same entries.
  const ranked = board.ranked
    .filter(({ passRates }) => modes.every(({ id }) => passRates[id]?.ranked))
    .map(({ entry }) => behaviour.get(entry.id))
    .filter((means) => means !== undefined);
  const rankedMean = {
    label: `Run here: the mean of ${plural(ranked.length, "ranked entry", "ranked entries")}`,
    means: meansFrom((figure, mode) => mean(ranked.flatMap((means) => means[figure]?.[mode] ?? [])) ?? undefined),
  };
  const paper = publishedTables(board.suite)?.behaviour;
  const published = paper
    ? [
        {
          label: `Published: ${filterLabel(ddbenchInfo, paper.facets)}, the mean of ${paper.pairs} pairs of trials`,
          means: paper.means,
        },
      ]
    : [];
  const drawn = [...published, ...(ranked.length > 0 ? [rankedMean] : [])];
  // The paper's figures follow no filter.
  const filter = paper && ranked.length === 0 ? paper.facets : board.view.filter;
  return (
    <ChartCard
      width="full"
      description="Averages of one trial. Commands are counted by the rules of the authors' classifier; the table gives each entry."
      caption={figureCaption({ ...board, view: { ...board.view, filter } }, "Averages of one trial.")}
      empty="It needs trials with steps. Submit a run."
      legend={modes.map(({ label }, index) => ({ label, colour: index === 0 ? QUIET : ACCENT }))}
      table={behaviourTable("How agents behave", "Source", [...published, ...entries])}
    >
      {(drawn.length > 0 ? drawn : entries.slice(0, MOST_TILED)).map((source) => (
        <Tiles key={source.label} {...source} />
      ))}
    </ChartCard>
  );
}

function Tiles({ label, means }: Source): ReactElement {
  return (
    <div className="mt-3 mb-1">
      <h3 className="mb-2 text-xs text-muted">{label}</h3>
      <dl className="grid grid-cols-2 gap-3 sm:grid-cols-3 xl:grid-cols-6">
        {Object.entries(FIGURES).map(([figure, title]) => {
          const { symptom, context } = means[figure] ?? {};
          return (
            <div key={figure} className="rounded-md border p-3 tabular-nums">
              <dt className="text-xs text-muted">{title}</dt>
              <dd className="mb-1 text-lg font-semibold tracking-tight">
                {signedPercent(symptom && context !== undefined ? context / symptom - 1 : null, 0)}
              </dd>
              {[symptom, context].map((value, index) => (
                <dd key={index} className="flex items-center gap-2 text-xs leading-5">
                  <span className="sr-only">{modes[index]?.label}</span>
                  <span className="grow">
                    <span
                      className="block h-1.5 rounded-full"
                      style={{
                        width: share((value ?? 0) / (Math.max(symptom ?? 0, context ?? 0) || 1)),
                        background: index === 0 ? QUIET : ACCENT,
                      }}
                    />
                  </span>
                  <span className="w-10 text-right">{value === undefined ? "–" : figureFormat(figure)(value)}</span>
                </dd>
              ))}
            </div>
          );
        })}
      </dl>
    </div>
  );
}

export async function EntryBehaviour({ board }: { board: Board }): Promise<ReactElement | null> {
  const [[own], [upstream]] = await Promise.all([loadBehaviour(board), loadBehaviour(board, "upstream.")]);
  if (!own || !upstream) return null;
  const sources = [
    { label: "Faultline", means: own[1] },
    { label: "The authors' rules", means: upstream[1] },
  ];
  return <TableCard description="Averages of one trial." table={behaviourTable("Behaviour", "Counted by", sources)} />;
}
