import type { RunStatus } from "@/lib/db/generated/client";

export const ACTIVE_STATUSES: RunStatus[] = ["queued", "running"];

export const isActive = ({ status }: { status: RunStatus }): boolean => ACTIVE_STATUSES.includes(status);
