import { IdParams } from "@/lib/http/parse";
import { plainText } from "@/lib/http/respond";
import { route } from "@/lib/http/route";
import { AttemptQuery, trialPatch } from "@/lib/inspection/evidence";

export const GET = route({
  summary: "Get a trial's patch",
  access: "public",
  params: IdParams,
  query: AttemptQuery,
  response: { contentTypes: ["text/plain"], description: "In git's format. Empty if the agent changed nothing." },
  handler: async ({ viewer, params, query }) => plainText(await trialPatch(params.id, viewer, query.attempt)),
});
