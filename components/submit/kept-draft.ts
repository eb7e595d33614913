import { AGENT_KINDS } from "@/lib/agents/kinds";
import type { Menu } from "@/lib/runs/form-choices";
import type { Draft } from "./draft";

// The form's draft lives in the browser, so that leaving the page or logging in loses nothing but the key. Logging out ends it.

const STORAGE_KEY = "faultline.submit-draft.1";

/** What the page's address asks the form to start from. */
export interface Start {
  from?: string;
  suite?: string;
}

export interface KeptDraft extends Draft {
  start: Start;
}

export function toKept({ choices, values }: Draft, start: Start): KeptDraft {
  const { "model.apiKey": key = "", ...others } = values;
  // A key that was also pasted into the wrong field must not be kept there. A short one is a placeholder.
  const kept = Object.entries(others).filter(([, text]) => key.trim().length < 20 || !text?.includes(key.trim()));
  return { start, choices, values: Object.fromEntries(kept) };
}

/** What is left of a kept draft on a page that starts as `initial`. Null if nothing is. */
export function restoreDraft(kept: KeptDraft, initial: Draft, start: Start, menu: Menu): Draft | null {
  if (start.from && start.from !== kept.start.from) return null;
  if (!AGENT_KINDS.some(({ id }) => id === kept.values["agent.kind"])) return null;
  if (start.suite && start.suite !== kept.start.suite) {
    return { ...initial, values: { ...kept.values, "select.cases": undefined, "stop.against": undefined } };
  }
  const stillThere = Object.entries(kept.choices).filter(([, choice]) =>
    menu.suites.some(({ id }) => id === choice?.suite),
  );
  return { choices: { ...initial.choices, ...Object.fromEntries(stillThere) }, values: kept.values };
}

/** A browser may refuse storage, and then has no draft. */
export function loadDraft(initial: Draft, start: Start, menu: Menu): Draft | null {
  try {
    const text = localStorage.getItem(STORAGE_KEY);
    return text ? restoreDraft(JSON.parse(text) as KeptDraft, initial, start, menu) : null;
  } catch {
    return null;
  }
}

export function keepDraft(draft: KeptDraft | null): void {
  try {
    if (draft) localStorage.setItem(STORAGE_KEY, JSON.stringify(draft));
    else localStorage.removeItem(STORAGE_KEY);
  } catch {
    // The form works without.
  }
}
