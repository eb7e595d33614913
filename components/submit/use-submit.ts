import { useRef } from "react";
import { type Action, failureOf, useAction } from "@/components/accounts/use-action";
import { callApi } from "@/lib/http/client";
import type { RunView } from "@/lib/runs/views";
import type { TypedConfig } from "./draft-config";
import type { FormState } from "./form-context";

interface Submitter extends Omit<Action, "run"> {
  submit(config: TypedConfig, then: (run: RunView) => void): void;
  /** Lets the config last sent make another run. */
  forget(): void;
}

/** The same config is sent with the same idempotency key, so neither a second click nor a lost answer makes two runs. */
export function useSubmit({ chosen, showErrors }: FormState): Submitter {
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
    submit(config, then) {
      if (chosen.length === 0) return showErrors({ suite: "Tick at least one benchmark." });
      run(async () => {
        try {
          then(
            await callApi<RunView>("POST", "runs", { body: config, headers: { "Idempotency-Key": keyFor(config) } }),
          );
        } catch (error) {
          const { fields } = failureOf(error);
          if (Object.keys(fields).length === 0) throw error;
          showErrors(fields);
        }
      });
    },
  };
}
