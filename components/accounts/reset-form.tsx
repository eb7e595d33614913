"use client";

import type { ReactElement } from "react";
import type { Account } from "@/lib/accounts/account";
import { callApi } from "@/lib/http/client";
import { ActionForm } from "./action-form";
import { logIn } from "./log-in";
import { NewPasswordField } from "./new-password-field";

export function ResetForm({ token }: { token: string }): ReactElement {
  async function reset({ password }: Record<string, string>): Promise<void> {
    const { email } = await callApi<Account>("POST", "accounts/reset", { body: { token, password } });
    await logIn(email, password, "/account");
  }

  return (
    <ActionForm submit="Set password and log in" action={reset}>
      {(errors) => <NewPasswordField label="New password" error={errors.password} />}
    </ActionForm>
  );
}
