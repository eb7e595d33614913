import { currentViewer } from "@/lib/accounts/session";
import { fileRoute, listResponse, ROWS_PER_READ } from "@/lib/leaderboard/file-route";
import { RUN_FIELDS } from "@/lib/leaderboard/list-fields";
import { valueOf } from "@/lib/leaderboard/query";
import { listRuns } from "@/lib/runs/views";

export const GET = fileRoute(async (_params, query) => {
  const viewer = await currentViewer();
  const [suite, entry, owner] = ["suite", "entry", "owner"].map((name) => valueOf(query, name));
  const filter = { suite, entry, owner, limit: ROWS_PER_READ };
  return listResponse("runs", RUN_FIELDS, (cursor) => listRuns(viewer, { ...filter, cursor }), query);
});
