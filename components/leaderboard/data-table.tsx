import type { ComponentProps, ReactElement, ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Table } from "@/components/ui/table";
import type { Cell, Sheet } from "@/lib/leaderboard/sheet";
import { Downloads } from "./downloads";

export interface Column<Row> {
  label: string;
  /** What is downloaded, and what is shown unless `show` says otherwise. */
  value: (row: Row) => Cell;
  show?: (row: Row) => ReactNode;
  numeric?: boolean;
}

/** One description gives a table both its markup and its download, so the two cannot differ. */
export interface TableData<Row> {
  name: string;
  columns: Column<Row>[];
  rows: Row[];
}

export function figureColumn<Row>(
  label: string,
  value: (row: Row) => number | null | undefined,
  format: (value: number) => string = String,
): Column<Row> {
  const show = (row: Row): string => {
    const figure = value(row);
    return figure === null || figure === undefined ? "–" : format(figure);
  };
  return { label, numeric: true, value: (row) => value(row) ?? null, show };
}

export function sheetOf<Row>({ columns, rows }: TableData<Row>): Sheet {
  return {
    columns: columns.map(({ label }) => label),
    rows: rows.map((row) => columns.map(({ value }) => value(row))),
  };
}

export function DataTable<Row>({ name, columns, rows }: TableData<Row>): ReactElement {
  return (
    <Table label={name}>
      <thead>
        <tr>
          {columns.map(({ label, numeric }) => (
            <th key={label} scope="col" className={numeric ? "num" : undefined}>
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {columns.map(({ label, value, show, numeric }) => (
              <td key={label} className={numeric ? "num" : undefined}>
                {show ? show(row) : (value(row) ?? "–")}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function TableCard<Row>({ table, ...card }: { table: TableData<Row> } & ComponentProps<typeof Card>): ReactElement {
  return (
    <Card title={table.name} actions={<Downloads name={table.name} sheet={sheetOf(table)} />} flush {...card}>
      <DataTable {...table} />
    </Card>
  );
}
