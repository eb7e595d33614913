import type { Facet, Term } from "./benchmark";

/** What the benchmark says of one value, where that is an id. */
export function valueTerm(facet: Facet | undefined, value: string | number): Term | undefined {
  return facet?.values?.find(({ id }) => id === value);
}

/** A value as shown under its facet's name: "1", "Go", "Code generation". */
export function valueName(facet: Facet | undefined, value: string | number): string {
  return valueTerm(facet, value)?.label ?? `${value}`;
}
