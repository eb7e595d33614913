import type { ReactElement } from "react";
import { ButtonLink } from "@/components/ui/button";
import { searchAddress } from "@/lib/inspection/selection-address";
import { modeSuffix, type SuiteView } from "@/lib/leaderboards/view";
import { countFailures } from "@/lib/search/failures";
import { FailuresCard } from "./failures-card";

/** An entry's page is the same for everyone, so this is what a visitor may know. The search page knows its viewer. */
export async function EntryFailures({ entry, suite, view }: SuiteView & { entry: string }): Promise<ReactElement> {
  const [deciding] = suite.benchmark.ruleSets ?? [];
  const rules = view.ruleSet && deciding ? `, by the ${deciding.label.toLowerCase()} rules` : "";
  const selection = { entry, mode: view.mode, facets: view.filter };
  return (
    <FailuresCard
      counts={await countFailures(selection, null)}
      among={` in its public runs${modeSuffix({ suite, view })}${rules}`}
      href={(failure) => `${searchAddress({ ...selection, failure })}#trials`}
      actions={
        <ButtonLink size="sm" href={searchAddress(selection)}>
          Search its trials
        </ButtonLink>
      }
    />
  );
}
