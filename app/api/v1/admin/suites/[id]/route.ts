import { z } from "zod";
import { SuiteSwitches, switchSuite } from "@/lib/accounts/moderation";
import { route } from "@/lib/http/route";

export const PATCH = route({
  summary: "Set a suite's network and oracle output switches",
  access: "admin",
  params: z.object({ id: z.string() }),
  body: SuiteSwitches.partial(),
  response: SuiteSwitches,
  handler: ({ viewer, params, body }) => switchSuite(viewer, params.id, body),
});
