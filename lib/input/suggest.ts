import { closest, distance } from "fastest-levenshtein";

const MOST_LISTED = 12;

const bare = (word: string): string => word.toLowerCase().replace(/[^a-z0-9]/g, "");

/** The candidate that was probably meant, if any is close. */
function nearest(typed: string, candidates: string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const word = bare(typed.slice(0, 200));
  const match = closest(word, candidates.map(bare));
  const isClose = distance(word, match) <= Math.floor((word.length + 1) / 3);
  return candidates.find((candidate) =>
    isClose ? bare(candidate) === match : word.length >= 3 && bare(candidate).includes(word),
  );
}

/** A sentence that helps someone who typed an unknown name. */
export function suggestion(typed: string, candidates: string[]): string {
  const meant = nearest(typed, candidates);
  if (meant) return `Did you mean "${meant}"?`;
  if (candidates.length === 0) return "There are none to choose from.";
  const more = candidates.length > MOST_LISTED ? ` and ${candidates.length - MOST_LISTED} more` : "";
  return `Choose from: ${candidates.slice(0, MOST_LISTED).join(", ")}${more}.`;
}

/** The candidate that differs only in letter case or surrounding spaces. */
export function sameName<T extends string | number>(typed: string | number, candidates: Iterable<T>): T | undefined {
  const wanted = String(typed).trim().toLowerCase();
  const all = [...candidates];
  return all.find((candidate) => candidate === typed) ?? all.find((name) => String(name).toLowerCase() === wanted);
}
