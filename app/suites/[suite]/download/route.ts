import { catalogueSheet, searchCases } from "@/lib/leaderboard/catalogue";
import { fileRoute, sheetResponse } from "@/lib/leaderboard/file-route";
import { valueOf } from "@/lib/leaderboard/query";
import { loadResults } from "@/lib/leaderboard/results";
import { getSuite } from "@/lib/leaderboard/suite";
import { parseView } from "@/lib/leaderboard/view";

export const GET = fileRoute<{ suite: string }>(async (params, query) => {
  const suite = await getSuite(params.suite);
  const cases = searchCases(suite, parseView(suite, query).filter, valueOf(query, "q"));
  return sheetResponse(`${suite.id} cases`, catalogueSheet(suite, cases, await loadResults(suite.id)), query);
});
