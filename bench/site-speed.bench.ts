import { mkdtempSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { request } from "undici";
import { freePort } from "@/cli/startup/ports";
import { createOperatorToken } from "@/lib/accounts/tokens";
import { OPERATOR } from "@/lib/accounts/viewer";
import { getBenchmark } from "@/lib/benchmarks/registry";
import { blobs } from "@/lib/storage/blobs";
import { db } from "@/lib/storage/client";
import { exportRun } from "@/lib/transfer/export";
import { importRun } from "@/test/imports";
import { longTrial } from "@/test/long-trial";
import { spawnFaultline } from "@/test/process";
import { median, type Figure } from "./figure";

const SUITE = "ddbench-starter";
const RUN_NAME = "Made up for a benchmark";
const STEPS = 30;
const CONNECTIONS = 8;
const ROUNDS = 3;
const ROUND_MS = 4000;

/** One trial of each case, with the case's own fix as its patch. */
async function storeTrials(): Promise<string> {
  const logs = [{ kind: "oracle" as const, title: "Oracle", text: "a line of a test\n".repeat(40), exitCode: 0 }];
  const trials = [];
  for (const { name, spec } of await db.case.findMany({ where: { suiteId: SUITE } })) {
    const patch = (await getBenchmark("ddbench").knownPatch?.("reference", spec, blobs)) ?? undefined;
    const result = { verdict: "PASS" as const, reason: "Made up.", logs };
    trials.push({ ...longTrial(STEPS), case: name, mode: "symptom", patch, result });
  }
  const run = { name: RUN_NAME, model: "made-up", agent: "made-up", trials, warnings: [] };
  return importRun(run, { suiteId: SUITE, actor: OPERATOR, visibility: "public" });
}

async function trialPages(site: string): Promise<string[]> {
  const list = async (address: string): Promise<{ id: string; name?: string }[]> =>
    (await (await fetch(`${site}/api/v1/${address}`)).json()).items;
  const run = (await list("runs")).find(({ name }) => name === RUN_NAME);
  return (await list(`runs/${run?.id}/trials`)).map(({ id }) => `${site}/trials/${id}`);
}

interface Load {
  urls: string[];
  token?: string;
}

let unique = 0;

/** With `anew`, no address is asked for twice, so no cache of pages can answer. */
async function requestsPerSecond({ urls, token }: Load, anew: boolean): Promise<number> {
  const headers = { "accept-encoding": "gzip", authorization: token && `Bearer ${token}` };
  const start = performance.now();
  let answered = 0;
  async function keepAsking(): Promise<void> {
    while (performance.now() - start < ROUND_MS) {
      const turn = unique++;
      const url = `${urls[turn % urls.length]}${anew ? `?fresh=${turn}` : ""}`;
      const { statusCode, body } = await request(url, { headers });
      await body.arrayBuffer();
      if (statusCode !== 200) throw new Error(`${url} answered ${statusCode}.`);
      answered++;
    }
  }
  await Promise.all(Array.from({ length: CONNECTIONS }, keepAsking));
  return (1000 * answered) / (performance.now() - start);
}

/** The sides take turns, and their first round only warms them. */
async function compare(what: string, sides: Load[], anew = false): Promise<Figure> {
  const rounds: number[][] = sides.map(() => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [side, load] of sides.entries()) rounds[side]?.push(await requestsPerSecond(load, anew));
  }
  const [ours = NaN, theirs] = rounds.map((rates) => median(rates.slice(1)));
  const method = `medians of ${ROUNDS} rounds with ${CONNECTIONS} connections`;
  if (theirs === undefined) {
    return {
      what,
      value: ours,
      unit: "requests/s",
      detail: `${method}; FAULTLINE_BENCH_AGAINST names no other checkout`,
    };
  }
  const detail = `${ours.toFixed(0)} against ${theirs.toFixed(0)} requests a second; ${method}`;
  return { what, value: ours / theirs, unit: "×", target: anew ? undefined : { atLeast: 3 }, detail };
}

/** `FAULTLINE_BENCH_AGAINST` names a checkout of another commit, which gets a database of its own and the same trials. */
export default async function measure(): Promise<Figure[]> {
  const checkout = process.env.FAULTLINE_BENCH_AGAINST;
  const folder = mkdtempSync(path.join(os.tmpdir(), "faultline-bench-against-"));
  const start = ["start", "--json", "--no-worker"];
  const instances = [spawnFaultline(start, { PORT: String(await freePort()) })];
  try {
    await instances[0]?.ready();
    const runId = await storeTrials();
    const tokens = [await createOperatorToken()];
    if (checkout) {
      const env = { DATABASE_URL: undefined, FAULTLINE_DATA_DIR: folder, PORT: String(await freePort()) };
      const options = { bin: path.resolve(checkout, "bin/faultline.mjs") };
      instances.push(spawnFaultline(start, env, options));
      await instances[1]?.ready();
      const archive = path.join(folder, "run.tar.gz");
      await writeFile(archive, (await exportRun(runId, OPERATOR, "archive")).stream);
      const { code, stderr } = await spawnFaultline(["import", archive], env, options).ended;
      if (code !== 0) throw new Error(`The other checkout did not take the trials:\n${stderr}`);
      tokens.push((await spawnFaultline(["token", "create"], env, options).ended).stdout.trim());
    }
    const sites = await Promise.all(instances.map(async (instance) => (await instance.ready()).url ?? ""));
    const pages = await Promise.all(sites.map(async (site) => ({ urls: await trialPages(site) })));
    const boards = sites.map((site) => ({ urls: [`${site}/api/v1/leaderboards/ddbench`] }));
    const withTokens = boards.map((board, side) => ({ ...board, token: tokens[side] }));
    return [
      await compare(`A visitor's page of a finished trial of ${STEPS} steps`, pages),
      await compare("The same rendered anew, as it is for someone who is logged in", pages, true),
      await compare("The API's DDBench board", boards),
      await compare("The same with a token", withTokens),
    ];
  } finally {
    await Promise.all(instances.map((instance) => instance.stop()));
    rmSync(folder, { recursive: true, force: true });
  }
}
