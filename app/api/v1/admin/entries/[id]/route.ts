import { z } from "zod";
import { hideEntry } from "@/lib/accounts/moderation";
import { IdParams } from "@/lib/http/parse";
import { route } from "@/lib/http/route";

const Reason = z.string().trim().min(1, "Give a reason. Everyone can read it.").max(300);

export const PATCH = route({
  summary: "Hide an entry, or show it again",
  access: "admin",
  params: IdParams,
  body: z.strictObject({ hiddenReason: Reason.nullable().describe("Public. Null shows the entry again.") }),
  handler: ({ viewer, params, body }) => hideEntry(viewer, params.id, body.hiddenReason),
});
