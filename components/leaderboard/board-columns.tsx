import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import type { Term } from "@/lib/benchmarks/benchmark";
import type { Board, EntryRow } from "@/lib/leaderboards/board";
import type { EntryInfo } from "@/lib/leaderboards/entry-info";
import { costChange, type PassRate } from "@/lib/leaderboards/pass-rate";
import type { Cell } from "@/lib/leaderboards/sheet";
import { compareHref, entryHref, inMode, type SuiteView, termLabel } from "@/lib/leaderboards/view";
import { explain } from "@/lib/ranking/reasons";
import { percent, pValue, signedPercent, signedPoints } from "@/lib/support/format";
import { plural } from "@/lib/support/text";
import { formatCost, Missing, RateCell } from "./rate-cell";
import type { RankingColumn, RankingData } from "./use-ranking";

/** A column as the server describes it. */
export interface BoardColumn<Row = EntryRow> extends RankingColumn {
  value: (row: Row) => number | null;
  show: (row: Row, value: number | null) => ReactNode;
  /** Where a figure's evidence is. */
  href?: (row: Row) => string;
  /** Default: its value, under its id. */
  record?: (row: Row) => Record<string, Cell>;
}

function renderCell<Row>({ value, show, href }: BoardColumn<Row>, row: Row): ReactNode {
  const figure = value(row);
  if (!href || figure === null) return show(row, figure);
  return (
    <Link href={href(row)} className="quiet-link block leading-6">
      {show(row, figure)}
    </Link>
  );
}

/** Renders the cells, so that the browser has only to order them. */
export function rankingData<Row extends { entry: EntryInfo }>(
  columns: BoardColumn<Row>[],
  rows: Row[],
): Pick<RankingData, "columns" | "rows"> {
  return {
    columns: columns.map(({ value, show, href, record, ...column }) => column),
    rows: rows.map((row) => ({
      entry: row.entry,
      values: Object.fromEntries(columns.map(({ id, value }) => [id, value(row)])),
      cells: Object.fromEntries(columns.map((column) => [column.id, renderCell(column, row)])),
      record: Object.assign({}, ...columns.map(({ id, value, record }) => record?.(row) ?? { [id]: value(row) })),
    })),
  };
}

/** The authors released no trials, so a published figure opens its entry. */
export function toTrials(at: SuiteView, kind: string): (row: { entry: EntryInfo }) => string {
  return ({ entry }) => entryHref(at, entry.id, entry.provenance === "published" ? undefined : kind);
}

/** Among ranked rows, a mode that does not rank shows nothing: it would be ranked with the rest. */
function shownRate({ entry, passRates }: EntryRow, mode: string): PassRate | undefined {
  const ranksInAnother = !entry.baseline && Object.values(passRates).some((passRate) => passRate?.ranked);
  return passRates[mode]?.ranked || !ranksInAnother ? passRates[mode] : undefined;
}

export function shownAs(format: (value: number) => string): (row: unknown, value: number | null) => ReactNode {
  return function show(_row, value) {
    return value === null ? <Missing /> : format(value);
  };
}

export function rateColumn(board: Board, { id, label, description }: Term): BoardColumn {
  return {
    ...{ id, label, hint: description, best: "high", wide: true, meanAs: "percent" },
    mode: board.suite.benchmark.modes.length > 1 ? id : undefined,
    value: (row) => shownRate(row, id)?.rate ?? null,
    show(row) {
      const passRate = shownRate(row, id);
      if (!passRate) return <Missing>{row.entry.provenance === "published" ? "not released" : "no result"}</Missing>;
      return (
        <RateCell
          passRate={passRate}
          href={entryHref(inMode(board, id), row.entry.id)}
          quiet={passRate.rank === null}
        />
      );
    },
    record(row) {
      const { rate, passed, total, interval } = shownRate(row, id) ?? {};
      const figures = { rate, passed, total, low: interval?.[0], high: interval?.[1] };
      return Object.fromEntries(Object.entries(figures).map(([name, figure]) => [`${id} ${name}`, figure ?? null]));
    },
  };
}

/** Its heading names the number of cases if all rows of its table have the same. */
export function costColumn(board: Board, { id, label }: Term, table: "ranked" | "unranked"): BoardColumn {
  const rows = table === "ranked" ? board.ranked : [...board.unranked, ...board.baselines];
  const [total, other] = new Set(rows.flatMap((row) => shownRate(row, id)?.total ?? []));
  const cases = total && !other ? plural(total, "case") : "its cases";
  return {
    ...(board.suite.benchmark.modes.length > 1
      ? { over: `Cost of ${cases}`, label: label.toLowerCase(), mode: id }
      : { over: "Cost of", label: cases }),
    href: toTrials(inMode(board, id), "all"),
    ...{ id: `${id}-cost`, hint: "What one trial of every case cost, in US dollars.", best: "low" },
    value: (row) => shownRate(row, id)?.costUsd ?? null,
    show(row, value) {
      if (!shownRate(row, id)) return <Missing />;
      return value === null ? <Missing>{formatCost(row.entry, value)}</Missing> : formatCost(row.entry, value);
    },
  };
}

export function findLeader({ view, ranked }: Board): EntryRow | undefined {
  return ranked.find(({ passRates }) => passRates[view.mode]?.rank === 1);
}

export function pColumn(board: Board): BoardColumn {
  const [{ view }, leader] = [board, findLeader(board)];
  return {
    href: ({ entry }) => compareHref(board, { a: leader?.entry.id, b: entry.id }),
    ...{ id: "p", over: "p against", label: "the leader" },
    hint: "A paired test over all repeats; with one trial a case, exact McNemar. It needs both entries' result of every case.",
    value: (row) => shownRate(row, view.mode)?.versusLeader?.p ?? null,
    show: (_row, value) => <span className="text-muted">{pValue(value)}</span>,
  };
}

function cleanColumn(board: Board): BoardColumn {
  const { suite, view } = board;
  return {
    href: toTrials(board, "clean"),
    ...{ id: "clean", over: "Clean", label: "passes", best: "high" },
    hint: `${termLabel(suite.benchmark.modes, view.mode)}: passes with no finding. Empty where none were looked for.`,
    value: (row) => shownRate(row, view.mode)?.cleanRate ?? null,
    show: shownAs(percent),
  };
}

/** What the second of two modes changes. Only results on the same number of cases are set against each other. */
function changeColumns(board: Board, from: Term, to: Term): Record<"gain" | "cost", BoardColumn> {
  const between = (measure: (a: PassRate, b: PassRate) => number | null) => (row: EntryRow) => {
    const [a, b] = [shownRate(row, from.id), shownRate(row, to.id)];
    return a && b && a.total === b.total ? measure(a, b) : null;
  };
  const span = `from "${from.label}" to "${to.label}"`;
  const href = ({ entry }: EntryRow): string =>
    compareHref(board, { a: entry.id, b: entry.id, modeA: to.id, modeB: from.id });
  return {
    gain: {
      href,
      ...{ id: "gain", label: "Gain", hint: `Percentage points, ${span}.`, best: "high", meanAs: "signedPoints" },
      value: between((a, b) => b.rate - a.rate),
      show: shownAs(signedPoints),
    },
    cost: {
      href,
      ...{ id: "cost-change", over: "Cost", label: "change", hint: `The change of cost ${span}.`, best: "low" },
      value: between(costChange),
      show: shownAs(signedPercent),
    },
  };
}

/** The columns that any benchmark gets from its modes. */
export function standardColumns(board: Board): { ranked: BoardColumn[]; unranked: BoardColumn[] } {
  const { modes, metrics } = board.suite.benchmark;
  const [first, second, third] = modes;
  const change = first && second && !third ? changeColumns(board, first, second) : null;
  const rates = modes.map((mode) => rateColumn(board, modes.length > 1 ? mode : { ...mode, label: "Pass rate" }));
  const costs = modes.map((mode) => costColumn(board, mode, "ranked"));
  const clean = metrics.length > 0 ? [cleanColumn(board)] : [];
  return {
    ranked: [...rates, ...(change ? [change.gain, ...costs, change.cost] : costs), ...clean, pColumn(board)],
    unranked: [...rates, ...modes.map((mode) => costColumn(board, mode, "unranked")), ...clean],
  };
}

export const reasonColumn: BoardColumn = {
  ...{ id: "reason", label: "Why unranked", hint: "What keeps the entry out of this ranking.", wide: true },
  value: ({ reasons }) => reasons.length,
  show: ({ reasons }) => <p className="max-w-80 min-w-48 text-xs text-muted">{reasons.map(explain).join(" ")}</p>,
  record: ({ reasons }) => ({ "why unranked": reasons.map(explain).join(" ") }),
};
