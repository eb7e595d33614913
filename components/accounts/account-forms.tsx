"use client";

import { useRouter } from "next/navigation";
import { type ReactElement, useState } from "react";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { callApi } from "@/lib/http/client";
import { ActionForm } from "./action-form";
import { NewPasswordField } from "./new-password-field";
import { ShownOnce } from "./shown-once";

const BUTTON = { variant: "secondary", className: "self-start" } as const;

export function NameForm({ name }: { name: string }): ReactElement {
  async function save(body: object): Promise<void> {
    await callApi("PATCH", "me", { body });
    window.location.reload();
  }

  return (
    <ActionForm submit="Save name" button={BUTTON} action={save}>
      {(errors) => (
        <Field label="Name" hint="Shown beside your public runs." error={errors.name}>
          <Input name="name" defaultValue={name} autoComplete="name" required />
        </Field>
      )}
    </ActionForm>
  );
}

export function PasswordForm({ hasPassword }: { hasPassword: boolean }): ReactElement {
  const router = useRouter();
  const [changed, setChanged] = useState(false);

  async function change(body: object, form: HTMLFormElement): Promise<void> {
    setChanged(false);
    await callApi("POST", "me/password", { body });
    form.reset();
    setChanged(true);
    router.refresh();
  }

  return (
    <ActionForm submit={hasPassword ? "Change password" : "Set password"} button={BUTTON} action={change}>
      {(errors) => (
        <>
          {hasPassword && (
            <Field label="Current password" error={errors.current}>
              <Input name="current" type="password" autoComplete="current-password" required />
            </Field>
          )}
          <NewPasswordField label="New password" error={errors.password} />
          {changed && (
            <Notice tone="pass" role="status">
              The password is changed, and your other logins have ended.
            </Notice>
          )}
        </>
      )}
    </ActionForm>
  );
}

export function TokenForm(): ReactElement {
  const router = useRouter();
  const [token, setToken] = useState<string>();

  async function create(body: object, form: HTMLFormElement): Promise<void> {
    setToken((await callApi<{ token: string }>("POST", "tokens", { body })).token);
    form.reset();
    router.refresh();
  }

  return (
    <div className="flex flex-col gap-4">
      <ActionForm submit="Create token" button={BUTTON} action={create}>
        {(errors) => (
          <Field label="What the token is for" error={errors.name} className="max-w-sm">
            <Input name="name" placeholder="Nightly CI" autoComplete="off" required />
          </Field>
        )}
      </ActionForm>
      {token && <ShownOnce text={token}>Copy the token now.</ShownOnce>}
    </div>
  );
}
