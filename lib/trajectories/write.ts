import type { WritableFormat } from "./trajectory";
import { writeAtif1 } from "./writers/atif1";
import { writeAtif2 } from "./writers/atif2";
import { writeMini } from "./writers/mini";

export const WRITERS = {
  "atif-1": { write: writeAtif1, suffix: ".atif.json", mediaType: "application/json" },
  "atif-2": { write: writeAtif2, suffix: ".atif.jsonl", mediaType: "application/jsonl" },
  "mini-swe-agent-v2": { write: writeMini, suffix: ".traj.json", mediaType: "application/json" },
} satisfies Record<WritableFormat, object>;
