import { z } from "zod";
import { IdParams } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { runEvents } from "@/lib/inspection/run-events";
import { requireRun } from "@/lib/runs/manage";

export const GET = route({
  summary: "Follow a run",
  access: "public",
  params: IdParams,
  query: z.object({ trial: z.uuid().optional().describe("Leaves out the changes to other trials.") }),
  response: {
    contentTypes: ["text/event-stream"],
    description: "An event at once, after each change, and every few seconds. It carries no data: read the run again.",
  },
  async handler({ viewer, params, query, request }) {
    const run = await requireRun(params.id, viewer);
    return runEvents(run.id, query.trial, request.signal);
  },
});
