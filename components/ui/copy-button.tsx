"use client";

import { useState, type ReactElement } from "react";
import { Button, type ButtonLook } from "./button";

const OUTCOME_SHOWN_MS = 2000;

export function CopyButton({
  text,
  label = "Copy",
  ...look
}: { text: string; label?: string } & ButtonLook): ReactElement {
  const [outcome, setOutcome] = useState<string | null>(null);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      // Browsers keep the clipboard from pages served over plain HTTP.
      setOutcome("Select and copy by hand");
    }
    setTimeout(() => setOutcome(null), OUTCOME_SHOWN_MS);
  }

  return (
    <Button size="sm" {...look} onClick={copy}>
      <span aria-live="polite">{outcome ?? label}</span>
    </Button>
  );
}
