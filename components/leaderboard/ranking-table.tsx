"use client";

import type { ReactElement, ReactNode } from "react";
import { cx } from "@/components/ui/cx";
import { Table } from "@/components/ui/table";
import { entryName, explainSources } from "@/lib/leaderboards/entry-info";
import type { Sheet } from "@/lib/leaderboards/sheet";
import { percent, signedPoints } from "@/lib/support/format";
import { mean } from "@/lib/support/numbers";
import { Downloads } from "./downloads";
import { NoEntryMatches } from "./entry-filter";
import { ModelCell, ProvenanceCell } from "./entry-name";
import { useRanking, type RankedRow, type RankingColumn, type RankingData, type SortLink } from "./use-ranking";

const MEAN_FORMATS = { percent, signedPoints, finePercent: (value: number | null) => percent(value, 2) };

interface RankingTableProps extends RankingData {
  name: string;
  /** Shown under the table, beside its downloads. */
  notes?: ReactNode;
}

/** A board: sorted, filtered and ranked in the browser, and complete in the server's HTML. */
export function RankingTable({ name, notes, ...data }: RankingTableProps): ReactElement {
  const { rows, sortBy } = useRanking(data);
  const { columns, unranked } = data;
  if (rows.length === 0) return <NoEntryMatches />;
  return (
    <>
      <Table label={name} className="[&_:is(td,tbody_th)]:py-1.5">
        <thead>
          <tr>
            {!unranked && (
              <th scope="col" className="num w-10 pr-1 pb-3">
                Rank
              </th>
            )}
            <SortHeader label="Model" className="sticky-name" {...sortBy("model")} />
            <SortHeader label="Agent" className="max-wide:hidden" {...sortBy("agent")} />
            {columns.map(({ id, label, over, hint, wide }) => (
              <SortHeader
                key={id}
                {...{ label, over, hint }}
                className={wide ? "max-md:whitespace-normal" : "num"}
                {...sortBy(id)}
              />
            ))}
            <SortHeader label="Source" hint="Who ran and scored it." className="w-0" {...sortBy("provenance")} />
          </tr>
        </thead>
        <tbody>
          {rows.map(({ entry, place, cells }) => (
            <tr key={entry.id}>
              {!unranked && (
                <td className={cx("num pr-1", place === 1 ? "font-semibold" : "text-muted")}>{place ?? "–"}</td>
              )}
              <th scope="row" className="sticky-name">
                <ModelCell entry={entry} />
              </th>
              <td
                className="max-w-36 truncate text-muted max-wide:hidden"
                title={entry.agentVersion ? `Version ${entry.agentVersion}` : undefined}
              >
                {entry.agent}
              </td>
              {columns.map(({ id, wide }) => (
                <td key={id} className={cx(!wide && "num")}>
                  {cells[id]}
                </td>
              ))}
              <td>
                <ProvenanceCell entry={entry} />
              </td>
            </tr>
          ))}
        </tbody>
        {!unranked && <MeanRow rows={rows} columns={columns} />}
      </Table>
      <div className="flex items-start justify-between gap-x-6 border-t py-2 pr-2.5 pl-4 max-sm:flex-col">
        <div className="space-y-0.5 py-0.5 text-xs leading-5 text-muted">
          {notes}
          <p>{explainSources(rows.map(({ entry }) => entry))}</p>
        </div>
        <Downloads name={name} sheet={toSheet(rows)} />
      </div>
    </>
  );
}

type SortHeaderProps = SortLink & { label: string; over?: string; hint?: string; className?: string };

function SortHeader({ label, over, hint, link, direction, className }: SortHeaderProps): ReactElement {
  return (
    <th scope="col" aria-sort={direction} className={className}>
      <a
        {...link}
        title={hint}
        rel="nofollow"
        className={cx("relative inline-block py-1 hover:text-ink", direction && "text-ink")}
      >
        {over && <span className="block font-normal">{over} </span>}
        {label}
        {direction && (
          <svg
            aria-hidden
            viewBox="0 0 8 8"
            className={cx("absolute -right-3 bottom-2 size-2 fill-accent", direction === "ascending" && "rotate-180")}
          >
            <path d="M0 1.5h8L4 7z" />
          </svg>
        )}
      </a>
    </th>
  );
}

/** Every mean is of the same entries, so that the gain is the difference of the two beside it. */
function MeanRow({ rows: all, columns }: { rows: RankedRow[]; columns: RankingColumn[] }): ReactElement | null {
  const averaged = columns.filter(({ id, meanAs }) => meanAs && all.some(({ values }) => values[id] !== null));
  const rows = all.filter(({ values }) => averaged.every(({ id }) => values[id] !== null));
  if (rows.length < 2) return null;
  return (
    <tfoot className="bg-subtle/60 text-muted">
      <tr>
        <td />
        <th scope="row" className="sticky-name">
          Mean{rows.length < all.length && <span className="text-xs"> of the {rows.length} with every figure</span>}
        </th>
        <td className="max-wide:hidden" />
        {columns.map(({ id, meanAs, wide }) => (
          <td key={id} className={cx("font-medium", !wide && "num")}>
            {meanAs && (
              <span className="inline-block min-w-12 text-right">
                {MEAN_FORMATS[meanAs](mean(rows.flatMap(({ values }) => values[id] ?? [])))}
              </span>
            )}
          </td>
        ))}
        <td />
      </tr>
    </tfoot>
  );
}

function toSheet(rows: RankedRow[]): Sheet {
  const figures = [...new Set(rows.flatMap(({ record }) => Object.keys(record)))];
  return {
    columns: ["rank", "model", "agent", "variant", "endpoint", "provenance", "open weights", ...figures, "place"],
    rows: rows.map(({ rank, place, entry, record }) => [
      ...[rank, entryName(entry), entry.agent, entry.variant, entry.endpoint, entry.provenance, entry.openWeights],
      ...figures.map((figure) => record[figure] ?? null),
      place,
    ]),
  };
}
