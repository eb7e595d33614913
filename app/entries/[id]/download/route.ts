import { Problem } from "@/lib/errors";
import { casesTriedBy, entrySheet } from "@/lib/leaderboard/catalogue";
import { nameOf } from "@/lib/leaderboard/entry-info";
import { fileRoute, sheetResponse, suiteOfEntry } from "@/lib/leaderboard/file-route";
import { loadResults } from "@/lib/leaderboard/results";
import { casesIn } from "@/lib/leaderboard/suite";
import { parseView } from "@/lib/leaderboard/view";

export const GET = fileRoute<{ id: string }>(async ({ id }, query) => {
  const suite = await suiteOfEntry(id);
  const { filter, ruleSet } = parseView(suite, query);
  const [results] = await loadResults(suite.id, { entryId: id, ruleSet });
  if (!results) throw new Problem("not_found", "This entry has no results yet.");
  const sheet = entrySheet(suite, casesTriedBy(results, casesIn(suite, filter)), results);
  return sheetResponse(`${suite.id} ${nameOf(results.entry)} cases`, sheet, query);
});
