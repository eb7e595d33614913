import { IdParams } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { deleteRun } from "@/lib/runs/actions";
import { manageRun, requireRun } from "@/lib/runs/manage";
import { RunSchema } from "@/lib/runs/view-schemas";

export const GET = route({
  summary: "Read a run",
  access: "public",
  params: IdParams,
  response: RunSchema,
  handler: ({ viewer, params }) => requireRun(params.id, viewer),
});

export const DELETE = route({
  summary: "Delete a run, with its trials",
  description: "For its owner or an admin. Trials under way are stopped.",
  access: "member",
  params: IdParams,
  handler: ({ viewer, params: { id } }) => manageRun(id, viewer, "deleted", () => deleteRun(id, viewer)),
});
