import { z } from "zod";
import { revokeToken } from "@/lib/accounts/tokens";
import { route } from "@/lib/http/route";

export const DELETE = route({
  summary: "Revoke an API token",
  access: "member",
  params: z.object({ id: z.uuid() }),
  handler: ({ viewer, params }) => revokeToken(viewer, params.id),
});
