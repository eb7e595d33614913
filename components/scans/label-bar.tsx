"use client";

import { useRouter } from "next/navigation";
import { type ReactElement, useEffect, useEffectEvent, useRef, useState, useTransition } from "react";
import { useAction } from "@/components/accounts/use-action";
import { Button, ButtonLink } from "@/components/ui/button";
import { ErrorText, Input } from "@/components/ui/field";
import { useHydrated } from "@/components/ui/use-hydrated";
import { callApi } from "@/lib/http/client";
import type { Labelling, LabelView } from "@/lib/scans/labels";
import { count } from "@/lib/support/format";

interface LabelBarProps extends Omit<Labelling, "next"> {
  trialId: string;
  name: string;
  question: string;
  own?: LabelView;
  /** The next trial that lacks the label. */
  nextHref: string | null;
  doneHref: string;
}

/** Stays in view while the trial is read. A key labels it and opens the next. */
export function LabelBar(props: LabelBarProps): ReactElement {
  const { trialId, name, question, own, labelled, total, nextHref, doneHref } = props;
  const router = useRouter();
  const noteField = useRef<HTMLInputElement>(null);
  const [note, setNote] = useState(own?.note ?? "");
  const { run, failure } = useAction({ changes: true });
  const [leaving, leave] = useTransition();
  const hydrated = useHydrated();
  const path = `trials/${trialId}/labels/${encodeURIComponent(name)}`;

  const goOn = (): void => leave(() => router.push(nextHref ?? doneHref));
  const save = (value: boolean): Promise<unknown> => callApi("PUT", path, { body: { value, note } });
  const mark = (value: boolean) => (): void => run(() => save(value).then(goOn));
  const actions: Record<string, [label: string, act: () => void, isChosen?: boolean]> = {
    y: ["Yes", mark(true), own?.value === true],
    n: ["No", mark(false), own?.value === false],
    s: ["Skip", goOn],
    ...(own && { x: ["Remove", () => run(() => callApi("DELETE", path))] }),
  };

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, ctrlKey, metaKey, altKey, repeat } = event;
    // A key that is pressed again before the next trial shows must not change this one's label.
    if (ctrlKey || metaKey || altKey || repeat || leaving) return;
    if ((event.target as Element).matches("input, textarea, select")) return;
    if (key === "m") {
      event.preventDefault();
      noteField.current?.focus();
    } else actions[key]?.[1]();
  });
  useEffect(() => {
    const listening = new AbortController();
    document.addEventListener("keydown", (event) => onKey(event), listening);
    return () => listening.abort();
  }, []);

  return (
    <section
      aria-label="Label this trial"
      className="sticky bottom-2 z-20 flex flex-wrap items-center gap-2 rounded-lg border border-accent/40 bg-surface px-4 py-2.5 shadow-lg"
    >
      <p className="min-w-0 flex-1 basis-64">
        <span className="line-clamp-2 font-medium wrap-anywhere">{question}</span>
        <span role="status" className="text-xs text-muted tabular-nums">
          {count(labelled)} of {count(total)} labelled
        </span>
      </p>
      <Input
        compact
        ref={noteField}
        aria-label="Note"
        placeholder="Note (m), then Enter"
        maxLength={2000}
        value={note}
        onChange={({ target }) => setNote(target.value)}
        onKeyDown={({ key, currentTarget }) => {
          if (key === "Enter" && own && note !== own.note) run(() => save(own.value));
          if (key === "Enter" || key === "Escape") currentTarget.blur();
        }}
        className="sm:max-w-56"
      />
      {Object.entries(actions).map(([key, [label, act, isChosen]]) => (
        <Button
          key={key}
          size="sm"
          variant={isChosen ? "primary" : "secondary"}
          aria-pressed={isChosen}
          aria-keyshortcuts={key}
          disabled={!hydrated || leaving}
          onClick={act}
        >
          {label} <kbd className="font-mono">({key})</kbd>
        </Button>
      ))}
      <ButtonLink size="sm" variant="ghost" href={doneHref}>
        Done
      </ButtonLink>
      <ErrorText text={failure?.message} className="basis-full" />
    </section>
  );
}
