import { z } from "zod";
import { Account, Password } from "@/lib/accounts/account";
import { resetPassword } from "@/lib/accounts/credentials";
import { route } from "@/lib/http/route";

export const POST = route({
  summary: "Set a new password with a reset link",
  description: "Every login of the account ends.",
  access: "public",
  body: z.strictObject({ token: z.string(), password: Password }),
  response: Account,
  handler: ({ body }) => resetPassword(body.token, body.password),
});
