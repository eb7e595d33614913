import { z } from "zod";
import { createResetLink } from "@/lib/accounts/credentials";
import { IdParams } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const POST = route({
  summary: "Make a one-time link that resets a password",
  access: "admin",
  params: IdParams,
  response: z.object({ path: z.string() }),
  status: 201,
  handler: async ({ viewer, params }) => ({ path: await createResetLink(viewer, params) }),
});
