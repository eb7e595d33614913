export type Cell = string | number | boolean | null;

/** A table as it is downloaded. Rates are fractions. */
export interface Sheet {
  columns: string[];
  rows: Cell[][];
}

export const SHEET_TYPES = { csv: "text/csv; charset=utf-8", json: "application/json" };

export type SheetFormat = keyof typeof SHEET_TYPES;

/** Spreadsheets run text that starts like a formula, after white space too. A leading apostrophe keeps it text. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
/** Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell there, whatever the quotes. */
const FORMULA_AFTER_SEPARATOR = /([;\t\r\n][\s"]*)(?=[=+\-@])/g;

function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = (FORMULA.test(cell) ? `'${cell}` : cell).replace(FORMULA_AFTER_SEPARATOR, "$1'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function writeSheet({ columns, rows }: Sheet, format: SheetFormat): string {
  if (format === "csv") {
    // Without the byte order mark, Excel does not read UTF-8.
    return `\uFEFF${[columns, ...rows].map((row) => `${row.map(csvCell).join(",")}\r\n`).join("")}`;
  }
  const records = rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, row[index]])));
  return `${JSON.stringify(records, null, 2)}\n`;
}

export function fileName(name: string, format: SheetFormat): string {
  return `${name
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "-")
    .replace(/^-|-$/g, "")}.${format}`;
}
