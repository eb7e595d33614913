import { db } from "@/lib/db/client";

/** The trajectory that a replay's `source` names: a trial's newest, or an uploaded one. */
export async function trajectoryOfSource(source: string): Promise<string | null> {
  const trajectory = await db.trajectory.findFirst({
    where: { OR: [{ id: source, attemptId: null }, { attempt: { trialId: source } }] },
    orderBy: { attempt: { number: "desc" } },
    select: { id: true },
  });
  return trajectory?.id ?? null;
}
