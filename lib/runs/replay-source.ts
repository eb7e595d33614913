import type { Actor } from "@/lib/accounts/viewer";
import { visibleRuns } from "@/lib/accounts/access";
import type { AgentConfig } from "@/lib/agents/config";
import { db } from "@/lib/db/client";
import type { FieldErrors } from "@/lib/errors";

/** A replay shows its source's commands, so the submitter must be allowed to read them. */
export async function checkReplaySource({ source }: AgentConfig, actor: Actor): Promise<FieldErrors> {
  if (!source) return {};
  const isAdmin = actor.role === "admin";
  const showsNoSolution = { OR: [{ suite: { starter: true } }, { entry: { agent: { not: "reference" } } }] };
  const [trials, uploads] = await Promise.all([
    db.trial.count({ where: { id: source, run: { AND: [visibleRuns(actor), isAdmin ? {} : showsNoSolution] } } }),
    db.trajectory.count({
      where: { id: source, attemptId: null, ...(!isAdmin && { OR: [{ visibility: "public" }, { ownerId: actor.id }] }) },
    }),
  ]);
  return trials + uploads > 0 ? {} : { "agent.source": "There is no trial or uploaded trajectory with this id." };
}
