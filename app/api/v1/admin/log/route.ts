import { AuditEvent, listAudit } from "@/lib/accounts/audit";
import { NumberedPageQuery, pageOf } from "@/lib/http/page";
import { route } from "@/lib/http/route";

export const GET = route({
  summary: "Who did what, newest first",
  access: "admin",
  query: NumberedPageQuery,
  response: pageOf(AuditEvent),
  handler: ({ query }) => listAudit(query),
});
