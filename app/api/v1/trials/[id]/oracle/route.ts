import { z } from "zod";
import { IdParams } from "@/lib/http/parse";
import { plainText } from "@/lib/http/respond";
import { route } from "@/lib/http/route";
import { Ordinal, trialOracleOutput } from "@/lib/inspection/evidence";

export const GET = route({
  summary: "Get the output of a trial's scoring",
  access: "public",
  params: IdParams,
  query: z.object({ scoring: Ordinal.optional().describe("The id of an earlier scoring.") }),
  response: { contentTypes: ["text/plain"], description: "The logs of the build and the oracle, or of the checks." },
  handler: async ({ viewer, params, query }) => plainText(await trialOracleOutput(params.id, viewer, query.scoring)),
});
