"use client";

import type { ReactElement } from "react";
import { Field, Input } from "@/components/ui/field";
import { ActionForm } from "./action-form";
import { logIn } from "./log-in";

export function LoginForm({ next }: { next: string }): ReactElement {
  return (
    <ActionForm submit="Log in" action={({ email, password }) => logIn(email, password, next)}>
      {() => (
        <>
          <Field label="Email">
            <Input name="email" type="email" autoComplete="username" required autoFocus />
          </Field>
          <Field label="Password">
            <Input name="password" type="password" autoComplete="current-password" required />
          </Field>
        </>
      )}
    </ActionForm>
  );
}
