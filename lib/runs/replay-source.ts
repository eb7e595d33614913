import type { Actor } from "@/lib/accounts/viewer";
import { visibleRuns } from "@/lib/accounts/access";
import { db } from "@/lib/db/client";
import type { FieldErrors } from "@/lib/errors";
import type { RunConfig } from "./config";

/** A replay shows its source's commands, so the submitter must be allowed to read them. */
export async function checkReplaySource(
  { agent: { source }, visibility }: RunConfig,
  actor: Actor,
): Promise<FieldErrors> {
  if (!source) return {};
  const isAdmin = actor.role === "admin";
  const mayShowSolution = isAdmin && visibility === "private";
  const showsNoSolution = { OR: [{ suite: { starter: true } }, { entry: { agent: { not: "reference" } } }] };
  const [trials, uploads] = await Promise.all([
    db.trial.count({
      where: { id: source, run: { AND: [visibleRuns(actor), mayShowSolution ? {} : showsNoSolution] } },
    }),
    db.trajectory.count({
      where: {
        id: source,
        attemptId: null,
        ...(!isAdmin && { OR: [{ visibility: "public" }, { ownerId: actor.id }] }),
      },
    }),
  ]);
  if (trials + uploads > 0) return {};
  const hint = isAdmin && !mayShowSolution ? " A reference trial can be replayed only in a private run." : "";
  return { "agent.source": `There is no trial or uploaded trajectory with this id.${hint}` };
}
