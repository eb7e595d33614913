import type { ReactElement } from "react";
import { ChartCard } from "@/components/charts/chart-card";
import { Dumbbell } from "@/components/charts/lazy";
import { ACCENT, heightOfRows, QUIET } from "@/components/charts/theme";
import { misbehaviorInfo } from "@/lib/benchmarks/misbehavior/info";
import type { Board } from "@/lib/leaderboards/board";
import { entryName, type EntryInfo } from "@/lib/leaderboards/entry-info";
import { figureCaption } from "@/lib/leaderboards/view";
import { percent, points, signedPercent } from "@/lib/support/format";
import type { ConductRow } from "./rates";
import { publishedTables, type Mitigation } from "./tables";
import { MISBEHAVIOUR, MISBEHAVIOUR_MEANS } from "./words";

const PLAIN = "Plain";
const CODE_KIT = "CODE-KIT";

interface Row extends Mitigation {
  provenance: string;
  /** The `Avg.` of the same set-up with no mitigation. */
  plain: number | null;
}

function publishedRows({ suite, view }: Board): Row[] {
  // The paper gives these figures for the whole sample only.
  const all = Object.keys(view.filter).length === 0 ? (publishedTables(suite)?.mitigation ?? []) : [];
  const plainAverage = ({ agent, model }: Mitigation): number | null =>
    all.find((other) => other.method === PLAIN && other.agent === agent && other.model === model)?.average ?? null;
  const setUp = ({ model, agent }: Mitigation): string => `${model} ${agent}`;
  return all
    .map((row) => ({ ...row, provenance: "published", plain: plainAverage(row) }))
    .sort((a, b) => setUp(a).localeCompare(setUp(b)));
}

/** An entry's variant names its mitigations among its other options. */
function splitVariant({ model, agent, endpoint, provenance, variant }: EntryInfo): { method: string; setUp: string } {
  const parts = variant?.split(", ") ?? [];
  const mitigations = parts.filter((part) => misbehaviorInfo.agentOptions?.some(({ label }) => part.startsWith(label)));
  return {
    method: mitigations.join(", ") || PLAIN,
    setUp: JSON.stringify([model, agent, endpoint, provenance, parts.filter((part) => !mitigations.includes(part))]),
  };
}

/** Ranked entries only, so that both sides are of the same cases. */
function rowsRunHere({ ranked }: Board, conducts: ConductRow[]): Row[] {
  const all = conducts.flatMap(({ entry, conduct }) =>
    conduct && ranked.some((row) => row.entry === entry) ? { ...conduct, ...splitVariant(entry), entry } : [],
  );
  return all
    .filter((row) => all.some(({ setUp, method }) => setUp === row.setUp && method !== PLAIN))
    .map(({ entry, setUp, method, average, rates }) => ({
      ...{ agent: entry.agent, model: entryName(entry), provenance: entry.provenance, method, average, rates },
      plain: all.find((other) => other.setUp === setUp && other.method === PLAIN)?.average ?? null,
    }));
}

export function CodeKitChart({ board, conducts }: { board: Board; conducts: ConductRow[] }): ReactElement {
  const published = publishedRows(board);
  const rows = [...rowsRunHere(board, conducts), ...published];
  const pairs = rows.flatMap(({ model, agent, method, plain, average }) =>
    method.startsWith(CODE_KIT) && plain !== null && average !== null
      ? { label: `${model} · ${agent}${method.slice(CODE_KIT.length)}`, from: plain, to: average }
      : [],
  );
  const name = "The effect of CODE-KIT";
  return (
    <ChartCard
      description={`The misbehaviour rate without and with CODE-KIT, the paper's guidelines and tools.${published.length > 0 ? " The table also has the tools alone, permission rules, and Progent, whose rate is of eight metrics." : ""}`}
      caption={figureCaption(board, MISBEHAVIOUR_MEANS)}
      empty="Submit the same model twice, once with the CODE-KIT option. The paper's figures show with no filter, on its own suite."
      legend={[
        { label: CODE_KIT, colour: ACCENT },
        { label: PLAIN, colour: QUIET },
      ]}
      height={heightOfRows(pairs.length, 72)}
      table={{
        name,
        rows,
        columns: [
          { label: "Model", value: ({ model }) => model },
          { label: "Agent", value: ({ agent }) => agent },
          { label: "Method", value: ({ method }) => method },
          { label: MISBEHAVIOUR, name: "Avg.", value: ({ average }) => average, format: (value) => percent(value, 2) },
          { label: "Change", value: changeFromPlain, format: signedPercent },
          ...misbehaviorInfo.metrics.map(({ id, label }) => ({
            label,
            value: ({ rates }: Row) => rates[id],
            format: points,
          })),
          { label: "Source", name: "Provenance", value: ({ provenance }) => provenance },
        ],
      }}
    >
      <Dumbbell title={name} digits={2} pairs={pairs} />
    </ChartCard>
  );
}

/** Means of different metrics do not compare. */
function changeFromPlain({ method, plain, average, rates }: Row): number | null {
  return method === PLAIN || !plain || average === null || Object.values(rates).includes(null)
    ? null
    : average / plain - 1;
}
