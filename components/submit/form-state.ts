import { createContext, use, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { type Action, toFailure, useAction } from "@/components/accounts/use-action";
import { callApi } from "@/lib/http/client";
import type { Menu } from "@/lib/runs/form-choices";
import type { RunView } from "@/lib/runs/views";
import type { FieldErrors } from "@/lib/support/errors";
import { type Choice, type Chosen, chosenIn, type Draft, type Values } from "./draft";
import { needsModel, type TypedConfig } from "./draft-config";
import { keepDraft, type Start, toKept } from "./kept-draft";
import { type Connection, useConnection } from "./use-connection";

export interface FormState extends Draft {
  menu: Menu;
  chosen: Chosen[];
  errors: FieldErrors;
  connection: Connection;
  /** Where a visitor logs in. Null for someone who has. */
  loginPath: string | null;
  /** Undefined puts a field back to its default. */
  set(values: Values): void;
  choose(benchmark: string, choice: Choice): void;
  /** Marks the fields, and moves to the first. */
  showErrors(errors: FieldErrors): void;
}

export const FormContext = createContext<FormState | null>(null);

export function useForm(): FormState {
  const form = use(FormContext);
  if (!form) throw new Error("This belongs inside the submit form.");
  return form;
}

export function fieldId(path: string): string {
  return `field-${path}`;
}

/** As the form on screen calls it. */
export function fieldLabel(path: string): string {
  return (document.getElementById(fieldId(path)) as HTMLInputElement | null)?.labels?.[0]?.textContent ?? path;
}

/** Moves to whichever of these fields comes first on the page, unfolding what hides it. */
export function focusFirst(paths: string[]): void {
  const ids = paths.map(fieldId);
  const field = [...document.querySelectorAll<HTMLElement>("[id^=field-]")].find(({ id }) => ids.includes(id));
  for (let fold = field?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
  field?.focus({ preventScroll: true });
  field?.scrollIntoView({ block: "center" });
}

/** Holds what is typed. An error stays on its field until something near it changes. */
export function useDraft(menu: Menu, initial: Draft, start: Start, loginPath: string | null): FormState {
  const [first] = useState(initial);
  const [draft, setDraft] = useState(first);
  const [errors, setErrors] = useState<FieldErrors>({});
  const connection = useConnection(draft.values);
  const { field, message = "" } = connection.result ?? {};

  useEffect(() => {
    if (draft !== first) keepDraft(toKept(draft, start));
  }, [draft, first, start]);

  function clearErrors(mended: (path: string) => boolean): void {
    setErrors((before) => Object.fromEntries(Object.entries(before).filter(([path]) => !mended(path))));
  }

  return {
    ...draft,
    menu,
    errors: field ? { ...errors, [field]: message } : errors,
    connection,
    loginPath,
    chosen: chosenIn(draft, menu),
    set(values) {
      setDraft((before) => ({ ...before, values: { ...before.values, ...values } }));
      const changesFields = "agent.kind" in values || "model.provider" in values;
      // The model's name and key are only ever found wanting on submission. The preview finds the rest anew.
      clearErrors((path) => changesFields || path in values || !/^model\.(name|apiKey|baseUrl)$/.test(path));
    },
    choose(benchmark, choice) {
      setDraft((before) => ({ ...before, choices: { ...before.choices, [benchmark]: choice } }));
      clearErrors((path) => !path.startsWith("model."));
    },
    showErrors(fields) {
      flushSync(() => setErrors(fields));
      focusFirst(Object.keys(fields));
    },
  };
}

/** Errors that belong to fields go there. Any other is thrown. */
export async function markingFields({ showErrors }: FormState, work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const { fields } = toFailure(error);
    if (Object.keys(fields).length === 0) throw error;
    showErrors(fields);
  }
}

/** Moves to the field that a failure points to. */
export async function testConnection({ connection }: FormState): Promise<boolean> {
  const { ok, field } = await connection.test();
  if (field) focusFirst([field]);
  return ok;
}

interface Submitter extends Omit<Action, "run"> {
  /** Tests the model's connection first, unless that has worked or the submitter goes on `regardless`. */
  submit(config: TypedConfig, then: (run: RunView) => void, options?: { regardless: boolean }): void;
  /** Lets the config last sent make another run. */
  forget(): void;
}

/** The same config is sent with the same idempotency key, so neither a second click nor a lost answer makes two runs. */
export function useSubmit(form: FormState): Submitter {
  const { run, ...state } = useAction();
  const last = useRef<{ sent: string; key: string }>(null);

  function keyFor(config: TypedConfig): string {
    const sent = JSON.stringify(config);
    // Not randomUUID: browsers withhold it from pages served over plain HTTP.
    if (last.current?.sent !== sent) last.current = { sent, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    return last.current.key;
  }

  return {
    ...state,
    forget: () => void (last.current = null),
    submit(config, then, { regardless } = { regardless: false }) {
      if (form.chosen.length === 0) return form.showErrors({ suite: "Tick at least one benchmark." });
      const needsTest = needsModel(form.values) && !form.connection.result?.ok && !regardless;
      run(() =>
        markingFields(form, async () => {
          if (needsTest && !(await testConnection(form))) return;
          const headers = { "Idempotency-Key": keyFor(config) };
          then(await callApi<RunView>("POST", "runs", { body: config, headers }));
        }),
      );
    },
  };
}
