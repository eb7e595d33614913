import { isUuid } from "@/lib/db/uuid";
import { Problem } from "@/lib/errors";
import { caseTrialsAfter } from "@/lib/leaderboard/catalogue";
import { fileRoute, listResponse, ROWS_PER_READ } from "@/lib/leaderboard/file-route";
import { CASE_TRIAL_FIELDS } from "@/lib/leaderboard/list-fields";
import { valueOf } from "@/lib/leaderboard/query";
import { getSuite } from "@/lib/leaderboard/suite";

export const GET = fileRoute<{ suite: string; case: string }>(async (params, query) => {
  const boardCase = (await getSuite(params.suite)).cases.find(({ name }) => name === params.case);
  if (!boardCase) throw new Problem("not_found", "There is no such case.");
  const entryId = valueOf(query, "entry");
  if (entryId && !isUuid(entryId)) throw new Problem("not_found", "There is no such entry.");
  return listResponse(
    `${boardCase.name} trials`,
    CASE_TRIAL_FIELDS,
    (cursor) => caseTrialsAfter(boardCase.id, entryId, { cursor, limit: ROWS_PER_READ }),
    query,
  );
});
