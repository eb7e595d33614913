/** A stretch of a line: its length, and the name of its syntax colour if it has one. */
export type Colouring = [length: number, colour?: string][];

export interface DiffLine {
  sign: "+" | "-" | " " | "\\";
  text: string;
  before?: number;
  after?: number;
}

export interface Hunk {
  header: string;
  lines: DiffLine[];
}

/** Splits a FileDiff's hunks, and numbers their lines. */
export function readHunks(text: string): Hunk[] {
  const hunks: Hunk[] = [];
  let [before, after] = [1, 1];
  for (const line of text.replace(/\r?\n$/, "").split(/\r?\n/)) {
    const header = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
    const lines = hunks.at(-1)?.lines;
    if (header) {
      [before, after] = [Number(header[1]), Number(header[2])];
      hunks.push({ header: line, lines: [] });
    } else if (line[0] === "+") lines?.push({ sign: "+", text: line.slice(1), after: after++ });
    else if (line[0] === "-") lines?.push({ sign: "-", text: line.slice(1), before: before++ });
    else if (line[0] === "\\") lines?.push({ sign: "\\", text: line.slice(2) });
    else lines?.push({ sign: " ", text: line.replace(/^ /, ""), before: before++, after: after++ });
  }
  return hunks;
}

export type LinePair<Line> = [before: Line | undefined, after: Line | undefined];

/** Sets each run of removed lines beside the added lines that follow it. */
export function pairLines<Line extends DiffLine>(lines: Line[]): LinePair<Line>[] {
  const pairs: LinePair<Line>[] = [];
  let unmatched = 0;
  for (const line of lines) {
    const waiting = pairs[unmatched];
    if (line.sign === "-") pairs.push([line, undefined]);
    else if (line.sign === "+" && waiting) {
      waiting[1] = line;
      unmatched++;
    } else unmatched = pairs.push([line.sign === "+" ? undefined : line, line]);
  }
  return pairs;
}
