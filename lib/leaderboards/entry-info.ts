import { plural } from "@/lib/support/text";

export const PROVENANCES = {
  executed: "Run and scored here.",
  rescored: "The patch was imported, and scored here.",
  imported: "The result was imported, and is not verified.",
  published: "From the benchmark's authors.",
};

export type Provenance = keyof typeof PROVENANCES;

/** A note under a table, on the words in its column "Source". */
export function explainSources(rows: { provenance: Provenance }[]): string {
  return [...new Set(rows.map(({ provenance }) => `Source “${provenance}”: ${PROVENANCES[provenance]}`))].join(" ");
}

/** What anyone may read of an entry. */
export interface EntryInfo {
  id: string;
  model: string | null;
  agent: string;
  agentVersion: string | null;
  variant: string | null;
  /** Host of a custom endpoint. */
  endpoint: string | null;
  provenance: Provenance;
  baseline: boolean;
  openWeights: boolean | null;
  /** The member whose own set-up this is. */
  owner: string | null;
  details: Record<string, string>;
  /** Public runs that their owners deleted, and the verdicts that those had. */
  deleted: { runs: number; passed: number; failed: number };
}

export interface EntryFilter {
  weights?: string;
  provenance?: string;
  q?: string;
}

export const WEIGHTS = { open: "Open weights", closed: "Closed weights", unstated: "Weights not stated" };

/** Null for a baseline, which is a script and has none. */
function weightsKind({ openWeights, baseline }: EntryInfo): keyof typeof WEIGHTS | null {
  if (openWeights === null) return baseline ? null : "unstated";
  return openWeights ? "open" : "closed";
}

export function entryName(entry: Pick<EntryInfo, "model" | "agent">): string {
  return entry.model ?? entry.agent;
}

/** Names that tell these entries apart, and say no more than that takes. */
export function distinctNames(entries: EntryInfo[]): Map<string, string> {
  const qualifiers = ["agent", "variant", "provenance", "endpoint", "owner", "agentVersion"] as const;
  const names = new Map<string, string>();
  const taken = new Map<string, number>();
  const byName = new Map<string, EntryInfo[]>();
  for (const entry of entries) byName.set(entryName(entry), [...(byName.get(entryName(entry)) ?? []), entry]);
  for (const entry of entries) {
    const namesakes = byName.get(entryName(entry)) ?? [];
    const telling = qualifiers.filter((key) => namesakes.some((other) => other[key] !== entry[key]));
    const parts = telling.flatMap((key) =>
      entry[key] && key === "agentVersion" ? `version ${entry[key]}` : (entry[key] ?? []),
    );
    const name = [entryName(entry), ...parts].join(" · ");
    const uses = (taken.get(name) ?? 0) + 1;
    taken.set(name, uses);
    names.set(entry.id, uses === 1 ? name : `${name} (${uses})`);
  }
  return names;
}

export function matchesEntry(entry: EntryInfo, { weights, provenance, q }: EntryFilter): boolean {
  if (weights && weightsKind(entry) !== weights) return false;
  if (provenance && entry.provenance !== provenance) return false;
  return hasWords([entry.model, entry.agent, entry.variant, entry.owner, entry.endpoint], q);
}

/** Whether every word of the search is somewhere in the texts. */
function hasWords(texts: (string | number | null | undefined)[], search = ""): boolean {
  const text = texts.join(" ").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export function describeDeletions({ deleted: { runs, passed, failed } }: EntryInfo): string {
  const verdicts = passed + failed > 0 ? `, with ${passed} PASS and ${failed} FAIL` : "";
  return `${plural(runs, "public run")}${verdicts}. The figures are of the runs that are left.`;
}
