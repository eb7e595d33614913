import { z } from "zod";
import { Account, AccountChanges } from "@/lib/accounts/account";
import { changeAccount } from "@/lib/accounts/users";
import { route } from "@/lib/http/route";

export const PATCH = route({
  summary: "Change an account's role, trust it or suspend it",
  access: "admin",
  params: z.object({ id: z.uuid() }),
  body: AccountChanges,
  response: Account,
  handler: ({ viewer, params, body }) => changeAccount(viewer, params.id, body),
});
