import type { ReactElement, ReactNode } from "react";
import { DataTable, FIRST_ROWS, tableToSheet, type TableData } from "@/components/leaderboard/data-table";
import { Downloads } from "@/components/leaderboard/downloads";
import { ImageDownloads } from "@/components/leaderboard/image-downloads";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";

export interface LegendItem {
  label: string;
  colour: string;
  dashed?: boolean;
}

/** On a page of charts. Each starts narrower than its name and grows, so that a missing neighbour leaves no hole. */
const WIDTHS = { third: "w-full grow lg:w-[31%]", half: "w-full grow lg:w-[45%]", full: "w-full" };

interface ChartCardProps<Row> {
  table: TableData<Row>;
  description?: ReactNode;
  /** Under the title of a saved image: which cases and what measure. */
  caption: string;
  legend?: LegendItem[];
  /** Kept free while the chart loads. Absent for a chart that is plain HTML. */
  height?: number;
  width?: keyof typeof WIDTHS;
  /** What to do to get a chart, shown while its table has no rows. */
  empty: ReactNode;
  children: ReactNode;
}

/** A chart, with its table behind a toggle that needs no JavaScript. Both can be downloaded. */
export function ChartCard<Row>({
  table,
  description,
  caption,
  legend,
  height,
  width = "half",
  empty,
  children,
}: ChartCardProps<Row>): ReactElement {
  const card = { title: table.name, description, flush: true, className: WIDTHS[width] };
  if (table.rows.length === 0) {
    return (
      <Card {...card}>
        <EmptyState title="Nothing to draw yet">{empty}</EmptyState>
      </Card>
    );
  }
  return (
    <Card {...card}>
      <div className="flex h-full flex-col">
        <div data-figure className="flex-1 px-4 py-3">
          {legend && <Legend items={legend} />}
          <div
            style={{ height }}
            data-lazy={height && ""}
            className={height ? "tabular-nums noscript:hidden" : undefined}
          >
            {children}
          </div>
        </div>
        <div className="relative border-t">
          <details>
            <summary className="w-fit px-4 py-2.5 text-xs font-medium text-muted -outline-offset-2 hover:text-ink">
              Table
            </summary>
            <DataTable most={FIRST_ROWS} {...table} />
          </details>
          <div className="absolute top-1.5 right-2.5 flex">
            <Downloads name={table.name} sheet={tableToSheet(table)} />
            <ImageDownloads name={table.name} caption={caption} />
          </div>
        </div>
      </div>
    </Card>
  );
}

function Legend({ items }: { items: LegendItem[] }): ReactElement {
  return (
    <ul className="mb-2 flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
      {items.map(({ label, colour, dashed }) => (
        <li key={label} className="flex items-center gap-1.5">
          {dashed ? (
            <span className="w-4 border-t border-dashed" style={{ borderColor: colour }} />
          ) : (
            <span className="size-2.5 rounded-full" style={{ background: colour }} />
          )}
          {label}
        </li>
      ))}
    </ul>
  );
}
