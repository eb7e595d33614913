import type { ReactElement, ReactNode } from "react";
import { PROVENANCES, WEIGHTS } from "@/lib/leaderboards/entry-info";
import { countStandardCases, type SuiteSummary } from "@/lib/leaderboards/suite";
import { ALL, termLabel, viewParams, valueLabel, type View, withFacet } from "@/lib/leaderboards/view";
import { count } from "@/lib/support/format";
import { QuerySearch, QuerySelect, QueryTabs, Toolbar } from "./query-controls";

interface ViewProps {
  suite: SuiteSummary;
  view: View;
}

interface ViewControlsProps extends ViewProps {
  /** Whether the page shows one mode at a time. */
  modes?: boolean;
  /** Whether the page's figures depend on the rule set. */
  rules?: boolean;
  /** A facet that the page is itself divided by. */
  except?: string;
  children?: ReactNode;
}

/** The facet that runs rank by gets tabs, and the others a list each. */
export function ViewControls({ suite, view, modes, rules = true, except, children }: ViewControlsProps): ReactElement {
  const { benchmark, facetValues } = suite;
  const facets = benchmark.facets.filter(
    ({ id }) => id in view.filter || (id !== except && (facetValues[id]?.length ?? 0) > 1),
  );
  const tabbed = facets.find(({ id }) => id === benchmark.rankingFacet);
  const listed = facets.filter((facet) => facet !== tabbed);
  const ruleSets = rules && suite.caseCount > 0 && benchmark.ruleSets;
  const explained = benchmark.facets.filter(({ id }) => id === tabbed?.id || id === except || id in view.filter);
  const meanings = [
    ...explained.map(({ label, description }) => `${label}: ${description}`),
    ...(ruleSets ? [(ruleSets.find(({ id }) => id === view.ruleSet) ?? ruleSets[0])?.description] : []),
  ];
  const base = viewParams(suite, view);
  const keep = Object.fromEntries(Object.entries(base).filter(([name]) => !listed.some(({ id }) => id === name)));
  return (
    <Toolbar keep={keep}>
      {tabbed && <FacetTabs suite={suite} view={view} facet={tabbed.id} />}
      {modes && benchmark.modes.length > 1 && (
        <QueryTabs
          label="Mode"
          tabs={benchmark.modes.map(({ id, label }) => ({ label, current: id === view.mode, params: { mode: id } }))}
        />
      )}
      {ruleSets && (
        <QueryTabs
          label="Rule set"
          tabs={ruleSets.map(({ id, label }, index) => {
            const ruleSet = index === 0 ? undefined : id;
            return { label: `${label} rules`, current: ruleSet === view.ruleSet, params: { rules: ruleSet ?? null } };
          })}
        />
      )}
      {listed.map(({ id, label }) => (
        <QuerySelect
          key={id}
          name={id}
          label={label}
          any={`Any ${label.toLowerCase()}`}
          value={String(view.filter[id] ?? "")}
          options={(facetValues[id] ?? []).map((value) => ({
            value: `${value}`,
            label: valueLabel(benchmark, id, value),
          }))}
          assumed={base}
        />
      ))}
      {children}
      {meanings.length > 0 && <p className="w-full text-xs text-muted">{meanings.join(" ")}</p>}
    </Toolbar>
  );
}

function FacetTabs({ suite, view, facet }: ViewProps & { facet: string }): ReactElement {
  const label = termLabel(suite.benchmark.facets, facet);
  const tabs = [...(suite.facetValues[facet] ?? []), undefined].map((value) => ({
    label: value === undefined ? `All ${label.toLowerCase()}s` : valueLabel(suite.benchmark, facet, value),
    note: count(countStandardCases(suite, withFacet(view, facet, value).filter)),
    current: view.filter[facet] === value,
    params: { [facet]: value ?? ALL },
  }));
  return <QueryTabs label={label} tabs={tabs} />;
}

/** `local` where the page's tables filter themselves. */
export function EntryFilters({ local }: { local?: boolean }): ReactElement {
  const weights = Object.entries(WEIGHTS).map(([value, label]) => ({ value, label }));
  const sources = Object.keys(PROVENANCES).map((value) => ({ value, label: value }));
  return (
    <span className="flex gap-2 max-md:contents">
      <QuerySelect local={local} name="weights" label="Weights" any="Any weights" options={weights} />
      <QuerySelect local={local} name="provenance" label="Source" any="Any source" options={sources} />
      <QuerySearch local={local} name="q" label="Find a model or agent" />
    </span>
  );
}
