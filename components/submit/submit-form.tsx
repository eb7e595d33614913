"use client";

import dynamic from "next/dynamic";
import { useRouter } from "next/navigation";
import { type ReactElement, type ReactNode, useState, useTransition } from "react";
import { ActionButton, describeFailure } from "@/components/accounts/action-button";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { useHydrated } from "@/components/ui/use-hydrated";
import type { Menu } from "@/lib/runs/form-choices";
import type { Preview } from "@/lib/runs/preview";
import type { FieldErrors } from "@/lib/support/errors";
import { AgentSection } from "./agent-section";
import { CasesSection } from "./cases-section";
import { CompareSection } from "./compare-section";
import type { Draft } from "./draft";
import { toConfig, needsModel, toOneCaseConfig, toPreviewConfig } from "./draft-config";
import { SelectField, TextField } from "./fields";
import { FirstCase } from "./first-case";
import { Forecast } from "./forecast";
import { fieldLabel, focusFirst, FormContext, useDraft, useForm, useSubmit } from "./form-state";
import { keepDraft, loadDraft, type Start } from "./kept-draft";
import { LimitsSection } from "./limits-section";
import { ModelSection } from "./model-section";
import { useAnswer } from "./use-answer";

// It brings the YAML library, which the form itself need not wait for.
const CopyConfig = dynamic(() => import("./copy-config").then((module) => module.CopyConfig), { ssr: false });

interface SubmitFormProps {
  menu: Menu;
  initial: Draft;
  start: Start;
  loginPath: string | null;
}

/** Only the browser has the draft, so a form that has one is made anew once its script runs. Until then it is disabled. */
export function SubmitForm(props: SubmitFormProps): ReactElement {
  const hydrated = useHydrated();
  const [kept, setKept] = useState<Draft | null>();
  if (hydrated && kept === undefined) setKept(loadDraft(props.initial, props.start, props.menu));

  function restart(): void {
    keepDraft(null);
    setKept(null);
  }

  return <Form key={kept ? "kept" : "new"} {...props} kept={kept ?? null} onRestart={restart} />;
}

function Form(props: SubmitFormProps & { kept: Draft | null; onRestart: () => void }): ReactElement {
  const { menu, initial, start, loginPath, kept, onRestart } = props;
  const router = useRouter();
  const hydrated = useHydrated();
  const form = useDraft(menu, kept ?? initial, start, loginPath);
  const { submit, forget, pending, failure } = useSubmit(form);
  const [leaving, leave] = useTransition();
  const [firstRunIds, setFirstRunIds] = useState<string[]>([]);
  const [casesTried, setCasesTried] = useState(0);
  const hasSuite = form.chosen.length > 0;
  const preview = useAnswer<Preview>(hasSuite ? "runs/preview" : null, toPreviewConfig(form, menu), casesTried);
  const errors = { ...preview.failure?.fields, ...form.errors };
  const config = toConfig(form, menu);

  function onFirstCaseEnd(): void {
    forget();
    setCasesTried((count) => count + 1);
  }

  function submitAll(regardless: boolean): void {
    submit(config, ({ id }) => leave(() => router.push(`/runs/${id}`)), { regardless });
  }

  const busy = pending || leaving;
  const idleLabel = form.chosen.length > 1 ? "Submit both runs" : "Submit run";
  const failed = form.connection.result?.ok === false && form.connection.result;
  return (
    <FormContext value={{ ...form, errors }}>
      {kept && (
        <Notice className="mb-4 flex flex-wrap items-center justify-between gap-2">
          Your draft is back, but for its key.
          <Button size="sm" onClick={onRestart}>
            Start afresh
          </Button>
        </Notice>
      )}
      <form
        noValidate
        // Enter in a field must not start a run that costs money, so only the button submits.
        onSubmit={(event) => event.preventDefault()}
      >
        <fieldset disabled={!hydrated} className="grid min-w-0 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_21rem]">
          <div className="flex min-w-0 flex-col gap-4">
            <CasesSection />
            <AgentSection />
            {needsModel(form.values) && <ModelSection />}
            <LimitsSection />
            <CompareSection preview={preview.reply} />
            <NamingSection />
          </div>
          <section
            aria-label="Summary"
            className="flex min-w-0 flex-col gap-4 rounded-lg border bg-surface p-4 lg:sticky lg:top-4 lg:max-h-[calc(100dvh-2rem)] lg:overflow-y-auto"
          >
            <div aria-busy={preview.stale}>
              {preview.reply ? (
                <Forecast preview={preview.reply} />
              ) : (
                <p className="text-muted">{whyNoForecast(hasSuite, preview.failure)}</p>
              )}
            </div>
            <ErrorList
              errors={errors}
              message={describeFailure(failure) ?? (failed && !failed.field && failed.message)}
            />
            {loginPath ? (
              <div className="flex flex-col gap-2">
                {hydrated ? (
                  <ButtonLink variant="primary" href={loginPath}>
                    Log in to submit
                  </ButtonLink>
                ) : (
                  <Button variant="primary">Log in to submit</Button>
                )}
                <p className="text-center text-xs text-muted">What you have filled in is kept.</p>
              </div>
            ) : (
              <div className="flex flex-col gap-2">
                <ActionButton variant="primary" pending={busy} onClick={() => submitAll(false)}>
                  {!busy ? idleLabel : form.connection.testing ? "Testing the connection…" : "Submitting…"}
                </ActionButton>
                {failed && (
                  <>
                    <ActionButton onClick={() => submitAll(true)}>Submit anyway</ActionButton>
                    <p className="text-center text-xs text-muted">The test failed, and nothing has been stored.</p>
                  </>
                )}
                <ActionButton
                  onClick={() =>
                    submit(toOneCaseConfig(form, menu), ({ id, linked }) => setFirstRunIds([id, ...linked]))
                  }
                >
                  Try one case first
                </ActionButton>
                <p className="text-center text-xs text-muted">That is a private run. The form stays as it is.</p>
              </div>
            )}
            {firstRunIds.length > 0 && (
              <ul aria-label="One case first" aria-live="polite" className="flex flex-col gap-2">
                {firstRunIds.map((id) => (
                  <FirstCase key={id} runId={id} onEnd={onFirstCaseEnd} />
                ))}
              </ul>
            )}
            <CopyConfig config={config} />
          </section>
        </fieldset>
      </form>
    </FormContext>
  );
}

function whyNoForecast(hasSuite: boolean, failure?: { message: string; fields: FieldErrors }): string {
  if (!hasSuite) return "Tick a benchmark to see its trials and cost.";
  if (!failure) return "Counting the trials…";
  return Object.keys(failure.fields).length > 0
    ? "The count and the cost return once this is mended."
    : failure.message;
}

function ErrorList({ errors, message }: { errors: FieldErrors; message?: ReactNode }): ReactElement | null {
  if (!message && Object.keys(errors).length === 0) return null;
  return (
    <Notice tone="fail" className="flex flex-col gap-1 text-[13px]">
      {message && <p role="alert">{message}</p>}
      {Object.entries(errors).map(([path, error]) => (
        <p key={path}>
          <button type="button" className="font-medium underline underline-offset-2" onClick={() => focusFirst([path])}>
            {fieldLabel(path)}
          </button>
          : {error}
        </p>
      ))}
    </Notice>
  );
}

function NamingSection(): ReactElement {
  const { values, chosen } = useForm();
  const subject = needsModel(values) ? values["model.name"]?.trim() : values["agent.kind"];
  const suite = chosen.length === 1 ? chosen[0]?.suite.id : "each suite";
  return (
    <Card title="Name and visibility">
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField path="name" label="Run name" placeholder={subject ? `${subject} on ${suite}` : "Optional"} />
        <SelectField
          path="visibility"
          label="Who can see it"
          hint="This cannot be changed later."
          options={[
            { id: "public", label: "Everyone" },
            { id: "private", label: "Only you and the admins" },
          ]}
        />
      </div>
    </Card>
  );
}
