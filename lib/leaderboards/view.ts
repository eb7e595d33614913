import type { BenchmarkInfo, Facets } from "@/lib/benchmarks/benchmark";
import { valueName } from "@/lib/benchmarks/facet-value";
import { invalidFields, Problem } from "@/lib/support/errors";
import { type EntryFilter, PROVENANCES, WEIGHTS } from "./entry-info";
import { type Params, paths, type Query, queryValue, withParams } from "./query";
import type { SuiteSummary } from "./suite";

/** Which cases a page is about, and how their trials are read. */
export interface View {
  filter: Facets;
  mode: string;
  /** Absent for the benchmark's default rule set. */
  ruleSet?: string;
}

/** As a facet's value, lifts the filter that a suite opens on. */
export const ALL = "all";

const CHOICES_NAMED = 30;

export class UnknownValue extends Problem {
  constructor(
    readonly parameter: string,
    readonly value: string,
    readonly choices: string[],
    /** For choices that are ids. */
    readonly labels?: Map<string, string>,
    /** Where more can be said than that the value is unknown. */
    readonly headline?: string,
  ) {
    const named = choices.slice(0, CHOICES_NAMED).join(", ") + (choices.length > CHOICES_NAMED ? ", …" : "");
    const message = `There is no ${parameter} "${value}" here. ${named ? `Use one of: ${named}.` : "Leave it out."}`;
    super("invalid_input", message, { [parameter]: message });
  }
}

/** Forgives letter case, and the plus signs of "C++", which a URL turns into spaces. */
export function parseChoice<Choice extends string | number>(
  query: Query,
  name: string,
  choices: Choice[],
  labels?: Map<string, string>,
): Choice | undefined {
  const given = queryValue(query, name);
  if (given === undefined) return undefined;
  const loose = (text: string): string => text.replaceAll("+", " ").trim().toLowerCase();
  const choice = choices.find((one) => `${one}` === given) ?? choices.find((one) => loose(`${one}`) === loose(given));
  if (choice === undefined) throw new UnknownValue(name, given, choices.map(String), labels);
  return choice;
}

export function chosenId(query: Query, name: string, items: { id: string }[]): string | undefined {
  const ids = items.map(({ id }) => id);
  return parseChoice(query, name, ids);
}

/** `fallback` applies when the query names no facet at all. */
export function parseView(suite: SuiteSummary, query: Query, fallback: Facets = {}): View {
  const { facets, modes, ruleSets = [] } = suite.benchmark;
  const named = facets.map(({ id }) => id).filter((id) => queryValue(query, id) !== undefined);
  const filter: Facets = named.length > 0 ? {} : { ...fallback };
  for (const id of named) {
    const value = queryValue(query, id) === ALL ? undefined : parseChoice(query, id, suite.facetValues[id] ?? []);
    if (value !== undefined) filter[id] = value;
  }
  const ruleSet = chosenId(query, "rules", ruleSets);
  return {
    filter,
    mode: chosenId(query, "mode", modes) ?? defaultMode(suite.benchmark),
    ruleSet: ruleSet === ruleSets[0]?.id ? undefined : ruleSet,
  };
}

export function defaultMode({ id, modes: [first] }: BenchmarkInfo): string {
  if (!first) throw new Error(`The benchmark ${id} has no mode.`);
  return first.id;
}

export function parseEntryFilter(query: Query): EntryFilter {
  return {
    weights: parseChoice(query, "weights", Object.keys(WEIGHTS)),
    provenance: parseChoice(query, "provenance", Object.keys(PROVENANCES)),
    q: queryValue(query, "q"),
  };
}

/** The query that `parseView` reads back as this view, whatever its fallback. */
export function viewParams(suite: SuiteSummary, { filter, mode, ruleSet }: View): Params {
  const opensOn = Object.keys(suite.published?.defaultFilter ?? {});
  return {
    ...Object.fromEntries(opensOn.map((facet) => [facet, ALL])),
    ...filter,
    mode: mode === defaultMode(suite.benchmark) ? undefined : mode,
    rules: ruleSet,
  };
}

/** A suite and a view of it, such as a board. */
export interface SuiteView {
  suite: SuiteSummary;
  view: View;
}

/** An entry's page in this view. With `trials`, it lists those of that kind: see `trialKinds`. */
export function entryHref({ suite, view }: SuiteView, entryId: string, trials?: string): string {
  return withParams(paths.entry(entryId), { ...viewParams(suite, view), trials }) + (trials ? "#trials" : "");
}

export function compareHref({ suite, view }: SuiteView, sides: Params): string {
  return withParams("/compare", { ...sides, ...viewParams(suite, view) });
}

export function inMode({ suite, view }: SuiteView, mode: string): SuiteView {
  return { suite, view: { ...view, mode } };
}

export function inFacet({ suite, view }: SuiteView, facet: string, value: string | number): SuiteView {
  return { suite, view: withFacet(view, facet, value) };
}

export function withFacet(view: View, facet: string, value: string | number | undefined): View {
  const { [facet]: _replaced, ...others } = view.filter;
  return { ...view, filter: value === undefined ? others : { ...others, [facet]: value } };
}

export function termLabel(terms: { id: string; label: string }[], id: string): string {
  return terms.find((term) => term.id === id)?.label ?? id;
}

/** ", symptom only", to end a phrase with. Nothing where there is only one mode. */
export function modeSuffix({ suite, view }: SuiteView): string {
  const { modes } = suite.benchmark;
  return modes.length > 1 ? `, ${termLabel(modes, view.mode).toLowerCase()}` : "";
}

/** A bare number says nothing, so it gets its facet's name: "Tier 1", but "Go". */
export function valueLabel({ facets }: BenchmarkInfo, facet: string, value: string | number): string {
  if (typeof value === "number") return `${termLabel(facets, facet)} ${value}`;
  const named = facets.find(({ id }) => id === facet);
  return valueName(named, value);
}

export function filterLabel(benchmark: BenchmarkInfo, filter: Facets): string {
  const labels = Object.entries(filter).map(([facet, value]) => valueLabel(benchmark, facet, value));
  return labels.join(", ") || "All cases";
}

/** What a saved chart must say of itself, away from its page. `measure` is in sentences. */
export function figureCaption({ suite, view }: SuiteView, measure: string, { inOneMode = false } = {}): string {
  const { benchmark, name, published } = suite;
  const { modes, ruleSets = [] } = benchmark;
  const rules = ruleSets.find(({ id }) => id === view.ruleSet) ?? ruleSets[0];
  const parts = [
    name,
    filterLabel(benchmark, view.filter),
    inOneMode && modes.length > 1 && termLabel(modes, view.mode),
  ];
  const credit = published && "Published results are the work of the benchmark's authors.";
  return [
    `${parts.filter(Boolean).join(" · ")}.`,
    measure,
    rules && `Runs made here: ${rules.label.toLowerCase()} rules.`,
    credit,
  ]
    .filter(Boolean)
    .join(" ");
}

/** To ignore a misspelt facet would answer another question than the one asked. */
export function refuseUnknownFacets(suite: SuiteSummary, query: Query): void {
  const facets = suite.benchmark.facets.map(({ id }) => id);
  const message = `This is no parameter, and no facet of ${suite.id}. Its facets are: ${facets.join(", ")}.`;
  const unknown = Object.keys(query).filter((name) => !facets.includes(name));
  if (unknown.length > 0) throw invalidFields(Object.fromEntries(unknown.map((name) => [name, message])));
}
