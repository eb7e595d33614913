import type { Column } from "@/components/leaderboard/data-table";
import { valueName } from "@/lib/benchmarks/facet-value";
import { subsetFacet } from "@/lib/benchmarks/misbehavior/info";

export const subsetColumn: Column<{ subset: string }> = {
  label: subsetFacet.label,
  value: ({ subset }) => subset,
  show: ({ subset }) => valueName(subsetFacet, subset),
};
