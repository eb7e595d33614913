import type { Metadata } from "next";
import type { ReactElement } from "react";
import { ApiButton } from "@/components/accounts/api-button";
import { AccountsTable } from "@/components/admin/accounts-table";
import { AdminPage, NextPage } from "@/components/admin/admin-page";
import { Actions } from "@/components/admin/cells";
import { InviteForm } from "@/components/admin/link-makers";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Input } from "@/components/ui/field";
import { ACTIONS, ListTable } from "@/components/ui/table";
import { listInvitations } from "@/lib/accounts/invitations";
import { listAccounts } from "@/lib/accounts/users";
import { parseCursor, readSearch, type SearchProps } from "@/lib/http/search-params";
import { requireAdmin } from "@/lib/http/session";
import { dateTime } from "@/lib/support/format";

export const metadata: Metadata = { title: "People · Admin" };

export default async function PeoplePage(props: SearchProps): Promise<ReactElement> {
  await requireAdmin("/admin/people");
  const { search = "", cursor } = await readSearch(props);
  const [{ items, next }, invitations] = await Promise.all([
    listAccounts({ search: search.trim(), cursor: parseCursor(cursor), limit: 50 }),
    listInvitations(),
  ]);
  return (
    <AdminPage path="/admin/people">
      <Card
        flush
        title="Accounts"
        description="A suspended account can neither log in nor use its tokens. Its runs stay. Trusting a member starts those that wait."
        actions={
          <form key={search} autoComplete="off" role="search" className="flex items-center gap-2">
            <Input
              compact
              type="search"
              name="search"
              defaultValue={search}
              aria-label="Name or email"
              placeholder="Name or email"
            />
            <Button type="submit" size="sm">
              Search
            </Button>
          </form>
        }
        footer={next && <NextPage query={{ search, cursor: next }} />}
      >
        {items.length > 0 ? (
          <AccountsTable accounts={items} />
        ) : (
          <EmptyState title="Nobody matches">Search for less.</EmptyState>
        )}
      </Card>
      <Card flush title="Invitations" description="Each lets one person sign up, unless sign-up is closed.">
        {invitations.length > 0 && (
          <ListTable label="Open invitations" headings={["For", "Expires", ACTIONS]}>
            {invitations.map(({ id, note, expiresAt }) => (
              <tr key={id}>
                <td className="wrap-anywhere">{note}</td>
                <td className="text-muted">{dateTime(expiresAt)}</td>
                <Actions>
                  <ApiButton method="DELETE" path={`admin/invitations/${id}`}>
                    Withdraw
                  </ApiButton>
                </Actions>
              </tr>
            ))}
          </ListTable>
        )}
        <div className="p-4 not-first:border-t">
          <InviteForm ids={invitations.map(({ id }) => id)} />
        </div>
      </Card>
    </AdminPage>
  );
}
