import type { ReactElement, ReactNode } from "react";
import { cx } from "@/components/ui/cx";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import type { EntryInfo } from "@/lib/leaderboards/entry-info";
import { EntryName } from "./entry-name";
import { ImageDownloads } from "./image-downloads";

export interface HeatCell {
  /** From 0 to 1. Null for a cell that says why it has no figure. */
  heat: number | null;
  text: string;
  note?: string;
  title?: string;
  href?: string;
}

interface HeatMapProps {
  name: string;
  /** For a saved image. */
  caption: string;
  /** `fail` where more is worse. */
  tone?: "accent" | "fail";
  columns: { label: string; note?: ReactNode; hint?: string }[];
  rows: { entry: EntryInfo; cells: HeatCell[] }[];
}

/** The strongest tint that text keeps its contrast on, in both themes. */
const FULL_TINT = 46;

export function HeatMap(props: HeatMapProps): ReactElement {
  return (
    <div>
      <div data-figure>
        <Tiles {...props} />
      </div>
      <div className="flex justify-end px-2.5 py-1">
        <ImageDownloads name={props.name} caption={props.caption} />
      </div>
    </div>
  );
}

function Tiles({ name, tone = "accent", columns, rows }: HeatMapProps): ReactElement {
  return (
    <Table label={name} className="w-[calc(100%-1rem)] [&_tr]:border-0 [&_tr]:bg-transparent">
      <thead>
        <tr>
          <th scope="col" className="sticky left-0 bg-surface md:w-64">
            Entry
          </th>
          {columns.map(({ label, note, hint }) => (
            <th
              key={label}
              scope="col"
              title={hint}
              style={{ width: `${80 / columns.length}%` }}
              className="px-1 text-center whitespace-normal"
            >
              <span className="text-ink">{label}</span>
              {note && <span className="block font-normal whitespace-nowrap"> {note}</span>}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ entry, cells }) => (
          <tr key={entry.id}>
            <th scope="row" className="sticky left-0 bg-surface py-0.5 md:min-w-60">
              <EntryName entry={entry} />
            </th>
            {cells.map((cell, index) => (
              <td key={index} className="h-px p-px">
                <Tile tone={tone} {...cell} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function Tile({ tone, heat, text, note, title, href }: HeatCell & { tone: string }): ReactElement {
  const tint = `color-mix(in oklab, var(--color-${tone}) ${(FULL_TINT * Math.min(1, heat ?? 0)).toFixed(1)}%, var(--color-subtle))`;
  const props = {
    title,
    style: heat === null ? undefined : { background: tint },
    className: cx(
      "flex h-full min-h-11 min-w-16 flex-col items-center justify-center rounded px-1 text-center -outline-offset-2",
      heat === null ? "border border-dashed text-[11px] leading-tight text-muted" : "font-medium",
      href && "hover:outline-2 hover:outline-ink",
    ),
    children: (
      <>
        {text}
        {note && <span className="text-[11px] leading-4 font-normal whitespace-nowrap"> {note}</span>}
      </>
    ),
  };
  return href ? <Link href={href} {...props} /> : <div {...props} />;
}
