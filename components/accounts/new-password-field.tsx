import { type ReactElement, useState } from "react";
import { Checkbox, Field, Input } from "@/components/ui/field";
import { MIN_PASSWORD_LENGTH } from "@/lib/accounts/password-rule";

export function NewPasswordField({ label, error }: { label: string; error?: string }): ReactElement {
  const [shown, setShown] = useState(false);
  return (
    <div className="relative">
      <Field label={label} error={error} hint={!error && `At least ${MIN_PASSWORD_LENGTH} characters.`}>
        <Input name="password" type={shown ? "text" : "password"} autoComplete="new-password" required />
      </Field>
      <Checkbox
        label="Show"
        className="absolute -top-0.5 right-0 text-xs text-muted"
        checked={shown}
        onChange={(event) => setShown(event.target.checked)}
      />
    </div>
  );
}
