import { fileRoute, sheetResponse, suiteOfEntry } from "@/lib/http/file-route";
import { plainText } from "@/lib/inspection/terminal";
import { allRows, loadBoard, narrowTo } from "@/lib/leaderboards/board";
import { entrySheet } from "@/lib/leaderboards/catalogue";
import { COUNTED_TRIAL_FIELDS, countedTrials, trialKinds } from "@/lib/leaderboards/counted-trials";
import { entryName } from "@/lib/leaderboards/entry-info";
import { sheetFrom } from "@/lib/leaderboards/sheet";
import { chosenId, parseView } from "@/lib/leaderboards/view";
import { Problem } from "@/lib/support/errors";

const TRIAL_FIELDS: typeof COUNTED_TRIAL_FIELDS = {
  ...COUNTED_TRIAL_FIELDS,
  "deciding line": ({ decidingLine }) => decidingLine && plainText(decidingLine),
};

export const GET = fileRoute<{ id: string }>(async ({ id }, query) => {
  const suite = await suiteOfEntry(id);
  const board = narrowTo(await loadBoard(suite, parseView(suite, query)), id);
  const [rated] = allRows(board);
  const results = (rated ?? board.publishedScores[0])?.results;
  if (!results) throw new Problem("not_found", "This entry has no results yet.");
  const name = `${suite.id} ${entryName(results.entry)}`;
  const kind = chosenId(query, "trials", trialKinds(suite.benchmark));
  if (!kind) return sheetResponse(`${name} cases`, entrySheet(board, results, rated?.passRates ?? {}), query);

  const passRate = rated?.passRates[board.view.mode];
  const trials = passRate ? await countedTrials(board, results.entry, passRate, kind).list() : [];
  return sheetResponse(`${name} trials`, sheetFrom(TRIAL_FIELDS, trials), query);
});
