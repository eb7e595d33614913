import { invalidFields, Problem } from "@/lib/errors";
import { sameName, suggestion } from "@/lib/input/suggest";
import type { SelectableCase } from "@/lib/runs/selection";
import type { SuiteMenu } from "@/lib/runs/suite-choices";

const ADD_IT = "An admin adds its files with `faultline suite add`.";

/** The cases with these names, or without names every case that can be run. */
export function runnableCases({ suite, cases }: SuiteMenu, typedNames: string[]): SelectableCase[] {
  if (typedNames.length === 0) {
    const runnable = cases.filter((candidate) => candidate.runnable);
    if (runnable.length === 0) throw new Problem("conflict", `${suite.id} has no case that can be run. ${ADD_IT}`);
    return runnable;
  }
  const names = cases.map(({ name }) => name);
  const picked = typedNames.map((typed) => {
    const name = sameName(typed, names);
    const found = cases.find((candidate) => candidate.name === name);
    if (!found) throw invalidFields({ case: `${suite.id} has no case "${typed}". ${suggestion(typed, names)}` });
    if (!found.runnable) throw new Problem("conflict", `${found.name} is only catalogued. ${ADD_IT}`);
    return found;
  });
  return [...new Set(picked)];
}
