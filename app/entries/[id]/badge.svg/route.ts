import { badgeSvg } from "@/lib/leaderboard/badge";
import { loadBoard } from "@/lib/leaderboard/board";
import { fileRoute, suiteOfEntry } from "@/lib/leaderboard/file-route";
import { parseView } from "@/lib/leaderboard/view";

export const GET = fileRoute<{ id: string }>(async ({ id }, query) => {
  const suite = await suiteOfEntry(id);
  const board = await loadBoard(suite, parseView(suite, query, suite.published?.defaultFilter));
  return new Response(badgeSvg(board, id), {
    headers: { "Content-Type": "image/svg+xml; charset=utf-8", "Cache-Control": "public, max-age=300" },
  });
});
