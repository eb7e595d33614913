import type { BringOptions } from "@/lib/runs/bring";

/** Without a suite, the one that has the cases is taken. */
export type ImportOptions = Omit<BringOptions, "suiteId"> & { suiteId?: string };
