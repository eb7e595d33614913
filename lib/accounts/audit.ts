import { db, type Transaction } from "@/lib/db/client";
import type { Actor } from "./viewer";

/** `action` completes a sentence that begins with the actor's name: "deleted the run …". */
export async function audit(actor: Actor, action: string, href?: string, tx: Transaction = db): Promise<void> {
  const user = actor.id === null ? null : await tx.user.findUnique({ where: { id: actor.id } });
  await tx.auditEvent.create({ data: { actor: user ? `${user.name} (${user.email})` : "The operator", action, href } });
}
