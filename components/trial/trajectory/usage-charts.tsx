import { useMemo, type ReactElement } from "react";
import { ImageDownloads } from "@/components/leaderboard/image-downloads";
import { count, tokens, usd } from "@/lib/support/format";
import type { StepOutline } from "@/lib/trajectories/outline";

const MOST_POINTS = 200;

interface ChartProps {
  title: string;
  /** One for each step. */
  values: number[];
  format(value: number): string;
  selected: number | null;
}

function Chart({ title, values, format, selected }: ChartProps): ReactElement | null {
  const peak = values.reduce((most, value) => Math.max(most, value), 0);
  if (peak === 0 || values.length < 2) return null;
  const last = values.length - 1;
  const every = Math.ceil(values.length / MOST_POINTS);
  const x = (index: number): string => ((100 * index) / last).toFixed(2);
  const y = (value: number): string => (100 - (96 * value) / peak).toFixed(2);
  const line = values.flatMap((value, i) => (i % every === 0 || i === last ? `${x(i)},${y(value)}` : [])).join(" ");
  const at = Math.min(last, (selected ?? values.length) - 1);
  return (
    <div className="min-w-0 flex-1 basis-32">
      <figure data-figure>
        <figcaption className="mb-1 flex flex-wrap justify-between gap-x-2 text-xs">
          <span data-not-drawn className="font-medium">
            {title}
          </span>
          <span className="text-muted tabular-nums">
            {format(values[at] ?? 0)} at step {count(at + 1)}
          </span>
        </figcaption>
        <svg
          role="img"
          aria-label={`${title} over ${values.length} steps, at most ${format(peak)}`}
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
          className="h-14 w-full overflow-visible border-b"
        >
          <polygon points={`0,100 ${line} 100,100`} className="fill-accent-soft" />
          <polyline points={line} vectorEffect="non-scaling-stroke" className="fill-none stroke-accent stroke-[1.5]" />
          {selected && <path d={`M${x(at)} 0v100`} vectorEffect="non-scaling-stroke" className="stroke-muted" />}
        </svg>
      </figure>
      <div className="-mr-1.5 flex justify-end">
        <ImageDownloads
          name={`${title}, over ${count(values.length)} steps`}
          caption="Of one trajectory, from its first step to its last."
        />
      </div>
    </div>
  );
}

export function UsageCharts({
  outlines,
  selected,
}: {
  outlines: StepOutline[];
  selected: number | null;
}): ReactElement {
  const { context, spent } = useMemo(() => {
    const series = { context: [] as number[], spent: [] as number[] };
    for (const outline of outlines) {
      series.context.push(outline.context ?? series.context.at(-1) ?? 0);
      series.spent.push((series.spent.at(-1) ?? 0) + (outline.costUsd ?? 0));
    }
    return series;
  }, [outlines]);
  return (
    <div className="flex gap-4 empty:hidden @4xl:flex-col @4xl:*:basis-auto">
      <Chart title="Context size" values={context} format={(value) => `${tokens(value)} tokens`} selected={selected} />
      <Chart title="Cost so far" values={spent} format={usd} selected={selected} />
    </div>
  );
}
