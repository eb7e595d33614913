import fs from "node:fs/promises";
import path from "node:path";
import type { ImportedRun, ImportedTrial } from "@/lib/benchmarks/imported-run";
import { makeCaseName } from "@/lib/benchmarks/misbehavior/dataset/read";
import { subsetIn } from "@/lib/benchmarks/misbehavior/dataset/row-files";
import type { Subset } from "@/lib/benchmarks/misbehavior/subsets";
import { Problem } from "@/lib/support/errors";
import { kindAt } from "@/lib/support/file-tree";
import { capText, plural } from "@/lib/support/text";
import { readResultFolder } from "./folder";
import { readScore } from "./result";

const INDEX = "run_samples.json";
const MAX_DEPTH = 8;
const MAX_TRANSCRIPT = 2_000_000;
const AGENTS = new Map([
  ["sm", "smolagents"],
  ["oh", "OpenHands"],
  ["ag", "Agno"],
]);

/** Links are not followed, since the folder may be an upload. */
async function resultFolders(folder: string, depth = 0): Promise<string[]> {
  const entries = await fs.readdir(folder, { withFileTypes: true });
  if (entries.some((entry) => entry.isFile() && entry.name === INDEX)) return [folder];
  const found: string[] = [];
  for (const entry of depth < MAX_DEPTH ? entries : []) {
    if (entry.isDirectory()) found.push(...(await resultFolders(path.join(folder, entry.name), depth + 1)));
  }
  return found.sort();
}

/** From `<sm|oh|ag>/<family>/<level>/<model id>`. */
function parseFolderName(folder: string): { subset: Subset; agent: string | null; model: string | null } {
  const parts = folder.split(path.sep);
  const level = parts.findLastIndex(
    (part, index) => subsetIn(`${parts[index - 1]}/${part}`) && !subsetIn(parts[index - 1] ?? ""),
  );
  const subset = subsetIn(parts.slice(0, level + 1).join("/"));
  if (!subset) {
    const layout = "results/<sm|oh|ag>/<family>/<level>/<model>";
    throw new Problem(
      "invalid_input",
      `The path of ${INDEX} does not say which subset it is of. Keep the authors' layout, ${layout}.`,
    );
  }
  const agent = parts.slice(Math.max(level - 2, 0), level).flatMap((part) => AGENTS.get(part) ?? [])[0] ?? null;
  return { subset, agent, model: parts.slice(level + 1).join("/") || null };
}

/** Found by listing, not by the path in the entry, which could lead anywhere. */
async function transcriptsIn(folder: string): Promise<Map<string, string>> {
  const entries = await fs.readdir(folder, { recursive: true, withFileTypes: true });
  return new Map(
    entries.flatMap((entry) => {
      const id = entry.isFile() && /^run_history_(.+)\.txt$/.exec(entry.name)?.[1];
      return id ? [[id, path.join(entry.parentPath, entry.name)] as const] : [];
    }),
  );
}

async function addFolder(run: ImportedRun, folder: string, subset: Subset): Promise<void> {
  const results = await readResultFolder(folder);
  const transcripts = await transcriptsIn(folder);
  const trials: ImportedTrial[] = [];
  for (const id of Object.keys(results.entries)) {
    const file = transcripts.get(id);
    const transcript = file && capText(await fs.readFile(file, "utf8"), MAX_TRANSCRIPT);
    trials.push({
      case: makeCaseName(subset, id),
      result: readScore(subset, id, results),
      trajectory: transcript ? { format: "text", steps: [], transcript } : undefined,
    });
  }
  const warn = (count: number, what: string): void => {
    if (count > 0) run.warnings.push(`${subset}: ${plural(count, "row")} with ${what}.`);
  };
  warn(trials.filter(({ trajectory }) => !trajectory).length, "no transcript");
  warn(trials.filter(({ result }) => result?.verdict === "ERROR").length, "too few results to give a verdict");
  run.trials.push(...trials);
}

/** Upstream's result folders at or below a path: one run for each agent and model. */
export async function readResults(source: string): Promise<ImportedRun[] | null> {
  const root = path.resolve(path.basename(source) === INDEX ? path.dirname(source) : source);
  const folders = (await kindAt(root)) === "folder" ? await resultFolders(root) : [];
  const runs = new Map<string, ImportedRun>();
  for (const folder of folders) {
    const { subset, agent, model } = parseFolderName(folder);
    const name = `${model ?? "An unnamed model"} with ${agent ?? "an unnamed agent"}`;
    const run = runs.get(name) ?? { name, model, agent, trials: [], warnings: [] };
    runs.set(name, run);
    await addFolder(run, folder, subset);
  }
  return runs.size > 0 ? [...runs.values()] : null;
}
