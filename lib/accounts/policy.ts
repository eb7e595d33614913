import { z } from "zod";
import { db, type Transaction } from "@/lib/db/client";
import { Problem } from "@/lib/errors";
import { plural } from "@/lib/text";
import { isAdmin } from "./access";
import { audit } from "./audit";
import { consume, type Limit, usedOf } from "./rate-limit";
import type { Actor } from "./viewer";

const DAY_SECONDS = 24 * 3600;
const SUBMISSIONS_PER_MINUTE = 20;

const quota = z.int().min(0).max(10_000_000);

export const Policy = z
  .strictObject({
    signUp: z.enum(["open", "invitation", "closed"]),
    trustMembers: z.boolean().describe("Every member's runs start without approval."),
    membersNeedDocker: z.boolean().describe("Members' runs go only to workers with the Docker sandbox."),
    runsPerDay: quota.describe("For each member."),
    trialsPerDay: quota.describe("For each member."),
  })
  .meta({ id: "Policy" });

export type Policy = z.infer<typeof Policy>;

const DEFAULT_POLICY: Policy = {
  signUp: "open",
  trustMembers: false,
  membersNeedDocker: true,
  runsPerDay: 50,
  trialsPerDay: 5000,
};

export async function getPolicy(tx: Transaction = db): Promise<Policy> {
  return (await tx.policy.findFirst({ omit: { id: true } })) ?? DEFAULT_POLICY;
}

export async function changePolicy(actor: Actor, changes: Partial<Policy>): Promise<Policy> {
  const before = await getPolicy();
  const create = { ...DEFAULT_POLICY, ...changes };
  const policy = await db.policy.upsert({ where: { id: 1 }, create, update: changes, omit: { id: true } });
  const changed = Policy.keyof().options.filter((name) => policy[name] !== before[name]);
  if (changed.length > 0) {
    await audit(actor, `set ${changed.map((name) => `${name} to ${policy[name]}`).join(", ")}`, "/admin/policy");
  }
  return policy;
}

export interface Admission {
  approved: boolean;
  needsDocker: boolean;
}

export interface Demand {
  runs: number;
  trials: number;
}

export function admissionOf(actor: Actor, policy: Policy): Admission {
  if (isAdmin(actor)) return { approved: true, needsDocker: false };
  return { approved: actor.trusted || policy.trustMembers, needsDocker: policy.membersNeedDocker };
}

function quotaOf(actor: Actor, noun: "run" | "trial", policy: Policy): Limit {
  const max = noun === "run" ? policy.runsPerDay : policy.trialsPerDay;
  const refusal = `This would exceed your quota of ${plural(max, noun)} a day.`;
  return { key: `${noun}s:${actor.id}`, max, windowSeconds: DAY_SECONDS, refusal };
}

/** What is left of today's quotas. Null for an admin, who has none. */
export async function quotaLeft(actor: Actor, policy: Policy): Promise<Demand | null> {
  if (isAdmin(actor)) return null;
  const left = async (limit: Limit): Promise<number> => Math.max(0, limit.max - (await usedOf(limit)));
  return { runs: await left(quotaOf(actor, "run", policy)), trials: await left(quotaOf(actor, "trial", policy)) };
}

/** Charges the quotas inside the caller's transaction, so a submission that fails or is refused costs nothing. */
export async function admitRuns(tx: Transaction, actor: Actor, demand: Demand): Promise<Admission> {
  const policy = await getPolicy(tx);
  if (!isAdmin(actor)) {
    if (demand.runs > policy.runsPerDay || demand.trials > policy.trialsPerDay) {
      const asked = `${plural(demand.runs, "run")} with ${plural(demand.trials, "trial")}`;
      const allowed = `${plural(policy.runsPerDay, "run")} and ${plural(policy.trialsPerDay, "trial")}`;
      throw new Problem("forbidden", `This makes ${asked}. A member's quota is ${allowed} a day.`);
    }
    const refusal = "You are submitting too quickly.";
    await consume({ key: `submit:${actor.id}`, max: SUBMISSIONS_PER_MINUTE, windowSeconds: 60, refusal }, 1, tx);
    await consume(quotaOf(actor, "run", policy), demand.runs, tx);
    await consume(quotaOf(actor, "trial", policy), demand.trials, tx);
  }
  return admissionOf(actor, policy);
}
