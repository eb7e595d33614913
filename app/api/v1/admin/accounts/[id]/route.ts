import { Account, AccountChanges } from "@/lib/accounts/account";
import { changeAccount } from "@/lib/accounts/users";
import { IdParams } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const PATCH = route({
  summary: "Change an account's role, trust it or suspend it",
  access: "admin",
  params: IdParams,
  body: AccountChanges,
  response: Account,
  handler: ({ viewer, params, body }) => changeAccount(viewer, params.id, body),
});
