"use client";

import { useRouter } from "next/navigation";
import type { ReactElement } from "react";
import { useAction, useHydrated } from "@/components/accounts/use-action";
import { Button } from "@/components/ui/button";
import { callApi } from "@/lib/http/client";

/** Deletes what the page shows, and so leaves for `then`. */
export function DeleteButton({ path, question, then }: { path: string; question: string; then: string }): ReactElement {
  const router = useRouter();
  const { run, pending, failure } = useAction();
  const hydrated = useHydrated();

  async function remove(): Promise<void> {
    if (!window.confirm(question)) return;
    await callApi("DELETE", path);
    router.replace(then);
  }

  return (
    <>
      <Button size="sm" variant="danger" disabled={!hydrated} aria-busy={pending} onClick={() => run(remove)}>
        Delete
      </Button>
      {failure && (
        <span role="alert" className="basis-full text-xs text-fail">
          {failure.message}
        </span>
      )}
    </>
  );
}
