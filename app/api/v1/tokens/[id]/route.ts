import { revokeToken } from "@/lib/accounts/tokens";
import { IdParams } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const DELETE = route({
  summary: "Revoke an API token",
  access: "member",
  params: IdParams,
  handler: ({ viewer, params }) => revokeToken(viewer, params.id),
});
