import type { ReactElement, ReactNode } from "react";
import { ApiButton } from "@/components/accounts/api-button";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { isAdmin } from "@/lib/accounts/access";
import type { Account } from "@/lib/accounts/account";
import { getAccount } from "@/lib/accounts/users";
import type { Viewer } from "@/lib/accounts/viewer";
import { findHiddenReason } from "@/lib/inspection/admin-overview";
import type { RunView } from "@/lib/runs/views";
import { AdminsOnly } from "./admins-only";
import { ApiSwitch } from "./api-switch";
import { WithReason } from "./with-reason";

// An admin's controls, for wherever a run, an entry or an account is shown.

interface EntryProps {
  id: string;
  hidden: boolean;
}

export function HideEntryButton({ id, hidden }: EntryProps): ReactElement {
  const path = `admin/entries/${id}`;
  if (!hidden) return <WithReason path={path} field="hiddenReason" label="Hide…" submit="Hide the entry" />;
  return (
    <ApiButton method="PATCH" path={path} body={{ hiddenReason: null }}>
      Show again
    </ApiButton>
  );
}

export function TrustSwitch({ id, trusted }: Pick<Account, "id" | "trusted">): ReactElement {
  return <ApiSwitch path={`admin/accounts/${id}`} field="trusted" on={trusted} label="Trusted" />;
}

export function SuspendButton({ id, suspended }: Pick<Account, "id" | "suspended">): ReactElement {
  return (
    <ApiButton
      method="PATCH"
      path={`admin/accounts/${id}`}
      body={{ suspended: !suspended }}
      variant={suspended ? "secondary" : "danger"}
    >
      {suspended ? "Reinstate" : "Suspend"}
    </ApiButton>
  );
}

function ModerationBar({ children }: { children: ReactNode }): ReactElement {
  return (
    <section
      aria-label="Moderation"
      className="mb-4 flex flex-wrap items-start gap-x-8 gap-y-2 rounded-md border border-dashed px-3.5 py-2 text-[13px] wrap-anywhere *:flex *:flex-wrap *:items-center *:gap-x-3 *:gap-y-1"
    >
      {children}
    </section>
  );
}

/** Shows only to admins. */
export function EntryModeration({ id, hidden }: EntryProps): ReactElement {
  return (
    <AdminsOnly>
      <ModerationBar>
        <div className="grow">
          <span className="text-muted">
            {hidden
              ? "As an admin, you can put it back on its board."
              : "As an admin, you can take this entry off its board."}
          </span>
          <HideEntryButton id={id} hidden={hidden} />
        </div>
      </ModerationBar>
    </AdminsOnly>
  );
}

/** For an admin: the run's owner if that is a member, and its entry if it is public. */
export async function RunModeration({ run, viewer }: { run: RunView; viewer: Viewer }): Promise<ReactElement | null> {
  if (!isAdmin(viewer)) return null;
  const [owner, hiddenReason] = await Promise.all([getAccount(run.owner), findHiddenReason(run.entryId)]);
  const member = owner?.role === "member" && owner;
  if (!member && run.visibility === "private") return null;
  return (
    <ModerationBar>
      {member && (
        <div>
          <span className="text-muted">
            Its owner, {member.name} ({member.email})
          </span>
          {member.suspended && <Badge tone="fail">suspended</Badge>}
          <TrustSwitch id={member.id} trusted={member.trusted} />
          <SuspendButton id={member.id} suspended={member.suspended} />
        </div>
      )}
      {run.visibility === "public" && (
        <div className="grow">
          <span className="text-muted">
            <Link href={`/entries/${run.entryId}`} className="link">
              Its entry
            </Link>{" "}
            {hiddenReason === null
              ? "is not hidden. As an admin, you can take it off its board."
              : `is hidden: ${hiddenReason}`}
          </span>
          <HideEntryButton id={run.entryId} hidden={hiddenReason !== null} />
        </div>
      )}
    </ModerationBar>
  );
}
