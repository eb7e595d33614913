import { z } from "zod";
import { Account, NewAccount } from "@/lib/accounts/account";
import { createFirstAdmin } from "@/lib/accounts/sign-up";
import { route } from "@/lib/http/route";

export const POST = route({
  summary: "Create the first admin",
  access: "public",
  body: NewAccount.extend({ token: z.string().describe("From the link that `faultline start` prints.") }),
  response: Account,
  status: 201,
  handler: ({ body: { token, ...account } }) => createFirstAdmin(account, token),
});
