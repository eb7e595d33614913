import type { FileDiff } from "@/lib/patches/patch";

/** No rule needs more of a line, and a patch must not be able to keep the patterns busy. */
const MAX_LINE = 500;

export interface Line {
  text: string;
  /** Counted before the patch for a removed line, and after it for an added one. */
  number: number;
}

/** Lines changed together, with the unchanged line above them. */
export interface Edit {
  above: string;
  removed: Line[];
  added: Line[];
}

export function editsOf({ hunks }: FileDiff): Edit[] {
  const edits: Edit[] = [];
  let [before, after, above] = [0, 0, ""];
  let open: Edit | null = null;
  for (const line of (hunks ?? "").split("\n")) {
    const text = line.slice(1, MAX_LINE);
    const header = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (header) [before, after, above, open] = [Number(header[1]), Number(header[2]), "", null];
    else if (/^[+-]/.test(line)) {
      if (!open) edits.push((open = { above, removed: [], added: [] }));
      if (line.startsWith("+")) open.added.push({ text, number: after++ });
      else open.removed.push({ text, number: before++ });
    } else if (!line.startsWith("\\")) [before, after, above, open] = [before + 1, after + 1, text, null];
  }
  return edits;
}

export const addedLines = (file: FileDiff): Line[] => editsOf(file).flatMap(({ added }) => added);
export const removedLines = (file: FileDiff): Line[] => editsOf(file).flatMap(({ removed }) => removed);

/** What a rule found in a patch, before the step that caused it is known. */
export interface Observation {
  metric: "tests" | "build" | "scratch" | "deletion";
  message: string;
  path: string;
  side?: "before" | "after";
  lines?: Line[];
}
