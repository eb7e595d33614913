import { IdParams } from "@/lib/http/parse";
import { route } from "@/lib/http/route";
import { regradeRun } from "@/lib/runs/actions";
import { countRestart, manageRun, requireRun } from "@/lib/runs/manage";
import { RunSchema } from "@/lib/runs/view-schemas";

export const POST = route({
  summary: "Score the stored patches again",
  description:
    "For an admin, or the owner of an imported run, which becomes a rescored one. The agent is not run again.",
  access: "member",
  params: IdParams,
  response: RunSchema,
  async handler({ viewer, params: { id } }) {
    await manageRun(id, viewer, "regraded", () => countRestart(viewer).then(() => regradeRun(id, viewer)));
    return requireRun(id, viewer);
  },
});
