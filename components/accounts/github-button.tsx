"use client";

import { signIn } from "next-auth/react";
import type { ReactElement } from "react";
import { Button } from "@/components/ui/button";
import { useHydrated } from "@/components/ui/use-hydrated";

export function GithubButton({ next, label }: { next: string; label: string }): ReactElement {
  return (
    <Button disabled={!useHydrated()} onClick={() => signIn("github", { redirectTo: next })}>
      {label}
    </Button>
  );
}
