import { route } from "@/lib/http/route";
import { regradeRun } from "@/lib/runs/actions";
import { countRestart, manageRun, requireRun } from "@/lib/runs/manage";
import { RunParams, RunSchema } from "@/lib/runs/view-schemas";

export const POST = route({
  summary: "Score the stored patches again",
  description: "For the run's owner or an admin. No model is called. An imported run becomes a rescored one.",
  access: "member",
  params: RunParams,
  response: RunSchema,
  async handler({ viewer, params: { id } }) {
    await manageRun(id, viewer, "regraded", () => countRestart(viewer).then(() => regradeRun(id)));
    return requireRun(id, viewer);
  },
});
