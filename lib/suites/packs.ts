import { existsSync } from "node:fs";
import { OPERATOR } from "@/lib/accounts/viewer";
import { benchmarks } from "@/lib/benchmarks/registry";
import { db } from "@/lib/db/client";
import { digestOfFiles } from "@/lib/file-tree";
import { loadPublished } from "@/lib/leaderboard/published";
import { packagePath } from "@/lib/paths";
import { parseRunConfig } from "@/lib/runs/parse-config";
import { submitRuns } from "@/lib/runs/submit";
import { addSuite } from "./add";

const BASELINES = ["demo", "reference", "no-op"];

/** Loads the published results and the starter suites. A pack that has not changed is skipped. */
export async function loadPacks(): Promise<void> {
  await loadPublished();
  for (const { info } of benchmarks) await loadStarter(info.id, info.label);
}

export async function loadStarter(benchmark: string, label = benchmark): Promise<void> {
  const id = `${benchmark}-starter`;
  const path = packagePath("packs", id);
  if (!existsSync(path)) return;
  const digest = digestOfFiles(path, ["."]);
  if (await db.suite.count({ where: { id, packDigest: digest } })) return;

  const description = `Small cases of Faultline's own in ${label}'s format. They are for trying things out, and say nothing about ${label} itself.`;
  const { broken } = await addSuite({
    path,
    id,
    replace: true,
    pack: { name: `${label} starter`, description, digest },
  });
  if (broken[0]) throw new Error(`Pack ${id} is damaged. ${broken[0].name}: ${broken[0].problem}`);
}

/** Queues the baselines on each starter suite, once for each version of its pack, behind everybody else's runs. */
export async function queueBaselines(): Promise<void> {
  const suites = await db.suite.findMany({
    where: { starter: true },
    select: { id: true, name: true, packDigest: true },
  });
  for (const kind of BASELINES) {
    for (const { id, name, packDigest } of suites) {
      const config = parseRunConfig({ name: `${kind} on the ${name}`, suite: id, agent: { kind } });
      await submitRuns(config, OPERATOR, { background: true, idempotencyKey: `baseline ${kind} ${id} ${packDigest}` });
    }
  }
}
