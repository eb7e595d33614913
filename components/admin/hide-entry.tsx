"use client";

import { useRouter } from "next/navigation";
import { type ReactElement, useState } from "react";
import { ActionForm } from "@/components/accounts/action-form";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { useHydrated } from "@/components/ui/use-hydrated";
import { callApi } from "@/lib/http/client";

export function HideEntry({ id }: { id: string }): ReactElement {
  const router = useRouter();
  const [asking, setAsking] = useState(false);

  async function hide(body: object): Promise<void> {
    await callApi("PATCH", `admin/entries/${id}`, { body });
    router.refresh();
  }

  return (
    <>
      <Button size="sm" disabled={!useHydrated()} aria-expanded={asking} onClick={() => setAsking(!asking)}>
        {asking ? "Keep it" : "Hide…"}
      </Button>
      {asking && (
        <div className="min-w-40 basis-full py-1">
          <ActionForm
            submit="Hide the entry"
            button={{ variant: "danger", size: "sm", className: "self-end" }}
            action={hide}
          >
            {(errors) => (
              <Field label="Public reason" error={errors.hiddenReason}>
                <Input name="hiddenReason" compact autoFocus required />
              </Field>
            )}
          </ActionForm>
        </div>
      )}
    </>
  );
}
