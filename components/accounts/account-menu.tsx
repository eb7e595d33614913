"use client";

import type { ReactElement } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { useDismissal } from "@/components/ui/use-dismissal";
import type { Account } from "@/lib/accounts/account";
import { useAccount } from "./use-account";

const ITEM = "block w-full rounded px-2.5 py-1.5 text-left hover:bg-subtle";

async function logOut(): Promise<void> {
  const { signOut } = await import("next-auth/react");
  await signOut({ redirect: false });
  // A draft can name private models and addresses, which the next person at this browser must not see.
  (await import("@/components/submit/kept-draft")).keepDraft(null);
  window.location.reload();
}

export function AccountMenu(): ReactElement {
  const account = useAccount();
  return (
    <div className="flex w-14 shrink-0 justify-end">
      {account && <Menu account={account} />}
      {account === null && (
        <ButtonLink href="/login" variant="ghost" size="sm">
          Log in
        </ButtonLink>
      )}
    </div>
  );
}

function Menu({ account }: { account: Account }): ReactElement {
  const details = useDismissal("summary");
  return (
    <details ref={details} className="relative">
      <summary
        aria-label={`Account of ${account.name}`}
        className="grid size-8 list-none place-items-center rounded-full bg-accent-soft font-semibold text-accent"
      >
        {[...account.name][0]?.toUpperCase()}
      </summary>
      <div className="absolute right-0 z-30 mt-2 w-56 rounded-lg border bg-surface p-1 shadow-lg">
        <div className="mb-1 border-b px-2.5 pt-1.5 pb-2">
          <p className="truncate font-medium">{account.name}</p>
          <p className="truncate text-xs text-muted">{account.email}</p>
        </div>
        <Link href="/account" className={ITEM}>
          Account and tokens
        </Link>
        {account.role === "admin" && (
          <Link href="/admin" className={ITEM}>
            Admin
          </Link>
        )}
        <button type="button" className={ITEM} onClick={logOut}>
          Log out
        </button>
      </div>
    </details>
  );
}
