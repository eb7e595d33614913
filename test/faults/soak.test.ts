import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { freePort } from "@/cli/startup/ports";
import { db, disconnect } from "@/lib/db/client";
import { sha256 } from "@/lib/digest";
import { cancelRun } from "@/lib/runs/actions";
import { addInstantSuite, FIX } from "@/test/instant-suite";
import { submit } from "@/test/pipeline";
import { spawnFaultline } from "@/test/process";
import { CALL_USD, scriptedConfig } from "@/test/scripted-config";
import { SUBMIT } from "@/test/scripted-model";
import { processes, sandboxFolders, startWorkerProcess, until } from "./support";

const TRIALS = Number(process.env.FAULTLINE_SOAK_TRIALS ?? 40);
const SEED = process.env.FAULTLINE_SOAK_SEED ?? "1";
const CASES = 5;
const SLOTS = 2;
const KILLS = Math.max(3, Math.round(TRIALS / 25));
const VICTIMS = ["worker", "postgres", "web", "worker"];

function randomFrom(seed) {
  let drawn = 0;
  return () => Number.parseInt(sha256(`${seed} ${drawn++}`).slice(0, 8), 16) / 2 ** 32;
}

/** Reads the symptom, then fixes the even cases and botches the odd ones. */
function replyTo({ turn, text }) {
  if (turn === 0) return { command: "cat SYMPTOM.md" };
  if (turn > 1) return SUBMIT;
  const index = Number(/Symptom (\d+)/.exec(text)[1]);
  return { command: `${index % 2 ? "echo botched > state.txt" : FIX}; echo ${index} > note.txt` };
}

async function resultsOf(runId) {
  const trials = await db.trial.findMany({
    where: { runId },
    orderBy: { position: "asc" },
    include: { attempts: { include: { patch: true, scorings: true }, orderBy: { number: "desc" } } },
  });
  return trials.map(({ caseId, state, verdict, exit, steps, attempts }) => ({
    ...{ caseId, state, verdict, exit, steps },
    patches: attempts.flatMap(({ patch }) => (patch ? Buffer.from(patch.bytes).toString() : [])),
    scorings: attempts.flatMap(({ scorings }) => scorings).length,
  }));
}

it(
  `gives ${TRIALS} trials the results of an undisturbed run while everything is killed at random`,
  { timeout: 3_000_000 },
  async () => {
    const before = new Set(processes().map(({ pid }) => pid));
    const folder = (process.env.FAULTLINE_DATA_DIR = mkdtempSync(path.join(os.tmpdir(), "faultline-soak-")));
    const instance = spawnFaultline(["start", "--json", "--no-worker"], {
      PORT: String(await freePort()),
      DATABASE_URL: undefined,
    });
    onTestFinished(async () => {
      await instance.stop();
      rmSync(folder, { recursive: true, force: true });
    });
    const { url } = await instance.ready();
    process.env.DATABASE_URL = JSON.parse(readFileSync(path.join(folder, "instance.json"), "utf8")).databaseUrl;
    for (const { id } of await db.run.findMany()) await cancelRun(id);
    await addInstantSuite("instant", CASES);
    const workers = await Promise.all([1, 2, 3].map(() => startWorkerProcess(SLOTS)));

    const api = (route) =>
      fetch(`${url}/api/v1/${route}`).then(
        (response) => response.json(),
        () => ({}),
      );
    const untilFinished = async (id, count) => {
      const hasReached = async () =>
        (({ trials }) => trials?.pass + trials?.fail + trials?.error >= count)(await api(`runs/${id}`));
      await expect.poll(hasReached, { timeout: 600_000, interval: 300 }).toBe(true);
    };
    const selection = { suite: "instant", modes: ["symptom"] };
    const calmId = await submit({ ...selection, ...(await scriptedConfig(replyTo)).config });
    await untilFinished(calmId, CASES);
    const expected = await resultsOf(calmId);
    expect(expected.map(({ verdict }) => verdict)).toEqual(["PASS", "FAIL", "PASS", "FAIL", "PASS"]);

    const luck = randomFrom(`${SEED} model`);
    let served = 0;
    const { config, server } = await scriptedConfig((request) => {
      const draw = luck();
      if (draw < 0.05) return { status: 429, headers: { "retry-after": "0" } };
      if (draw < 0.1) return { drop: true };
      served++;
      return { ...replyTo(request), delayMs: 150 };
    });
    const id = await submit({ ...selection, repeats: TRIALS / CASES, ...config });

    const random = randomFrom(`${SEED} kills`);
    const kill = {
      async worker() {
        // One that is in the middle of an attempt, where there is one.
        const open = await db.attempt.findMany({ where: { finishedAt: null } });
        const busy = workers.filter(({ id }) => open.some(({ workerId }) => workerId === id));
        const index = Math.max(0, workers.indexOf(busy[Math.floor(random() * busy.length)]));
        await workers[index].stop("SIGKILL");
        workers[index] = await startWorkerProcess(SLOTS);
      },
      postgres() {
        const [pid] = readFileSync(path.join(folder, "postgres/data/postmaster.pid"), "utf8").split("\n");
        process.kill(Number(pid), "SIGKILL");
      },
      web() {
        const children = processes().filter(({ parent }) => parent === instance.child.pid);
        process.kill(children.find(({ command }) => /serve/.test(command)).pid, "SIGKILL");
      },
    };
    const victims = Array.from({ length: KILLS }, (_, index) => VICTIMS[index % VICTIMS.length]);
    for (const [index, victim] of victims.entries()) {
      await untilFinished(id, Math.floor(((index + random()) / KILLS) * 0.8 * TRIALS));
      await sleep(random() * 300);
      await kill[victim]();
      await until(async () => (await api("health")).status).toBe("ok");
    }
    await untilFinished(id, TRIALS);

    const results = await resultsOf(id);
    expect(results).toEqual(Array.from({ length: TRIALS }, (_, index) => expected[index % CASES]));

    const run = await api(`runs/${id}`);
    expect(run).toMatchObject({ status: "done", ranked: true });
    const aggregates = await db.caseResult.findMany({ where: { entryId: run.entryId }, orderBy: { caseId: "asc" } });
    const repeats = TRIALS / CASES;
    expect(aggregates).toMatchObject(
      expected.map(({ verdict }) => ({ trials: repeats, passed: verdict === "PASS" ? repeats : 0 })),
    );
    expect(aggregates.reduce((sum, { costUsd }) => sum + costUsd, 0)).toBeCloseTo(run.costUsd);

    // A killed worker takes with it, for each slot, the call in flight and the one that it was just storing.
    const unrecorded = served - Math.round(run.costUsd / CALL_USD);
    expect(unrecorded).toBeGreaterThanOrEqual(0);
    expect(unrecorded).toBeLessThanOrEqual(victims.filter((victim) => victim !== "web").length * SLOTS * 2);
    const redone = (await db.attempt.count({ where: { trial: { runId: id } } })) - TRIALS;
    console.log({
      trials: TRIALS,
      kills: KILLS,
      redone,
      served,
      unrecorded,
      modelFaults: server.requests.length - served,
    });

    await until(sandboxFolders).toEqual([]);
    await disconnect();
    for (const part of [...workers, instance]) expect(await part.stop("SIGTERM")).toMatchObject({ code: 0 });
    await until(() => processes().filter(({ pid }) => !before.has(pid))).toEqual([]);
  },
);
