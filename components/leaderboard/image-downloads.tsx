"use client";

import { type ReactElement, useRef, useState } from "react";
import { ErrorText } from "@/components/ui/field";
import { useHydrated } from "@/components/ui/use-hydrated";
import { DOWNLOAD_LOOK } from "./downloads";
import type { ImageFormat } from "./draw-image";

const FORMATS: ImageFormat[] = ["svg", "png"];

/** Saves the nearest element with `data-figure`. A part of it with `data-lazy` must have drawn its SVG first. */
export function ImageDownloads({ name, caption }: { name: string; caption: string }): ReactElement {
  const root = useRef<HTMLDivElement>(null);
  const [problem, setProblem] = useState<string | null>(null);
  const hydrated = useHydrated();

  async function save(format: ImageFormat): Promise<string | null> {
    const { saveImage } = await import("./draw-image");
    const figure = root.current?.closest(":has([data-figure])")?.querySelector<HTMLElement>("[data-figure]");
    if (!figure || figure.querySelector("[data-lazy]:not(:has(svg))")) return "The chart is still loading.";
    await saveImage(figure, { title: name, caption }, format);
    return null;
  }

  return (
    <div ref={root} className="flex items-center noscript:hidden">
      {FORMATS.map((format) => (
        <button
          key={format}
          type="button"
          disabled={!hydrated}
          aria-label={`Download ${name} as ${format.toUpperCase()}`}
          onClick={() => save(format).then(setProblem, () => setProblem("The image could not be made. Try again."))}
          className={DOWNLOAD_LOOK}
        >
          {format.toUpperCase()}
        </button>
      ))}
      <ErrorText text={problem} />
    </div>
  );
}
