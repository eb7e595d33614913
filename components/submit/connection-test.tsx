import { type ReactElement, type ReactNode, useState } from "react";
import { failureOf, useAction } from "@/components/accounts/use-action";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { callApi } from "@/lib/http/client";
import type { ProbeResult } from "@/lib/runs/probe";
import { modelOf } from "./draft-config";
import { useForm } from "./form-context";

/** The button stands beside `children`, the key's field. */
export function ConnectionTest({ children }: { children: ReactNode }): ReactElement {
  const { values, showErrors } = useForm();
  const { run, pending } = useAction();
  const [result, setResult] = useState<ProbeResult & { tested: string }>();
  const model = modelOf(values);
  const tested = JSON.stringify({ ...model, price: undefined });

  async function test(): Promise<void> {
    setResult(undefined);
    try {
      setResult({ ...(await callApi<ProbeResult>("POST", "models/test", { body: { model } })), tested });
    } catch (error) {
      const { message, fields } = failureOf(error);
      if (Object.keys(fields).length > 0) showErrors(fields);
      else setResult({ ok: false, message, tested });
    }
  }

  return (
    <div className="grid items-start gap-x-4 gap-y-2 sm:grid-cols-[1fr_9rem]">
      {children}
      <Button className="sm:mt-6.5" aria-busy={pending} onClick={() => run(test)}>
        {pending ? "Testing…" : "Test connection"}
      </Button>
      {result?.tested === tested && (
        <Notice tone={result.ok ? "pass" : "fail"} role={result.ok ? "status" : "alert"} className="sm:col-span-2">
          <span className="font-medium">{result.ok ? "Connected." : "Not connected."}</span> {result.message}
        </Notice>
      )}
    </div>
  );
}
