"use client";

import { useRouter } from "next/navigation";
import type { ReactElement } from "react";
import { ActionForm } from "@/components/accounts/action-form";
import { Field, Input, Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { callApi } from "@/lib/http/client";

interface ReplayFormProps {
  config: object;
  /** For a trajectory that belongs to no case: where it could be replayed, and the case that it names. */
  choices?: { suites: { id: string; mode: string }[]; caseName?: string };
}

export function ReplayForm({ config, choices }: ReplayFormProps): ReactElement {
  const router = useRouter();

  async function submit(values: Record<string, string>): Promise<void> {
    const suite = choices?.suites.find(({ id }) => id === values.suite);
    const place = suite && { suite: suite.id, modes: [suite.mode], select: { cases: [values.case] } };
    const run = await callApi<{ id: string }>("POST", "runs", { body: { ...config, ...place } });
    router.push(`/runs/${run.id}`);
  }

  return (
    <div className="p-3">
      <ActionForm submit="Start the replay" action={submit}>
        {({ "select.cases": caseError, ...others }) => (
          <>
            <p className="text-muted">
              Runs these shell commands again in a fresh sandbox, with no model, as a private run.
            </p>
            {choices && (
              <>
                <Field label="Suite">
                  <Select name="suite">
                    {choices.suites.map(({ id }) => (
                      <option key={id}>{id}</option>
                    ))}
                  </Select>
                </Field>
                <Field label="Case" error={caseError}>
                  <Input name="case" defaultValue={choices.caseName} />
                </Field>
              </>
            )}
            {[...Object.values(others), ...(!choices && caseError ? [caseError] : [])].map((message) => (
              <Notice key={message} tone="fail" role="alert">
                {message}
              </Notice>
            ))}
          </>
        )}
      </ActionForm>
    </div>
  );
}
