import { z } from "zod";
import { withdrawInvitation } from "@/lib/accounts/invitations";
import { route } from "@/lib/http/route";

export const DELETE = route({
  summary: "Withdraw an invitation",
  access: "admin",
  params: z.object({ id: z.uuid() }),
  handler: ({ viewer, params }) => withdrawInvitation(viewer, params.id),
});
