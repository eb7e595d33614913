"use client";

import type { ReactElement } from "react";
import { Field, Input } from "@/components/ui/field";
import { callApi } from "@/lib/http/client";
import { ActionForm } from "./action-form";
import { logIn } from "./log-in";
import { NewPasswordField } from "./new-password-field";

interface NewAccountFormProps {
  path: "accounts" | "accounts/setup";
  token?: string;
  submit: string;
  next: string;
}

export function NewAccountForm({ path, token, submit, next }: NewAccountFormProps): ReactElement {
  async function create(values: Record<string, string>): Promise<void> {
    await callApi("POST", path, { body: { ...values, token } });
    await logIn(values.email, values.password, next);
  }

  return (
    <ActionForm submit={submit} action={create}>
      {(errors) => (
        <>
          <Field label="Name" hint="Shown beside your public runs." error={errors.name}>
            <Input name="name" autoComplete="name" required autoFocus />
          </Field>
          <Field label="Email" hint="You log in with it. Only admins see it, and no mail is sent." error={errors.email}>
            <Input name="email" type="email" autoComplete="username" required />
          </Field>
          <NewPasswordField label="Password" error={errors.password} />
        </>
      )}
    </ActionForm>
  );
}
