import { withdrawInvitation } from "@/lib/accounts/invitations";
import { IdParams } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

export const DELETE = route({
  summary: "Withdraw an invitation",
  access: "admin",
  params: IdParams,
  handler: ({ viewer, params }) => withdrawInvitation(viewer, params.id),
});
