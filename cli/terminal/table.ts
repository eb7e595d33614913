import { oneLine } from "./text";

const WIDEST_CELL = 48;
const FIGURE = /^(?:<?\$?[\d,./]+%?|unpriced|–)$/;

/** Lines up rows under their headings. Columns of figures go to the right, and only the last column is never cut. */
export function table(headings: string[], rows: (string | number)[][]): string {
  const last = headings.length - 1;
  const body = rows.map((row) =>
    row.map((cell, column) => oneLine(`${cell}`, column === last ? Infinity : WIDEST_CELL)),
  );
  const columns = headings.map((heading, column) => {
    const cells = body.map((row) => row[column] ?? "");
    const width = cells.reduce((widest, cell) => Math.max(widest, cell.length), heading.length);
    const isFigures = cells.length > 0 && cells.every((cell) => FIGURE.test(cell));
    return (cell = "") => (isFigures ? cell.padStart(width) : cell.padEnd(width));
  });
  const line = (row: string[]): string => columns.map((pad, column) => pad(row[column])).join("  ");
  return [headings, ...body].map((row) => line(row).trimEnd()).join("\n");
}
