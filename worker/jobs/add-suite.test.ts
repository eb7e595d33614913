import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { OPERATOR } from "@/lib/accounts/viewer";
import { suitesOverview } from "@/lib/inspection/admin-overview";
import { db } from "@/lib/storage/client";
import { AddRequest, cancelSuiteJob, startAdding, startChecking } from "@/lib/suite-jobs/actions";
import { getSuiteState } from "@/lib/suite-jobs/views";
import { changeSuiteJob, isUnderWay } from "@/lib/suite-jobs/work";
import * as work from "@/lib/suite-jobs/work";
import { addSuite } from "@/lib/suites/add";
import { countCaseHealth } from "@/lib/suites/case-checks";
import { storeSuiteUpload } from "@/lib/suites/uploads";
import { dataDir } from "@/lib/support/settings";
import { everythingStored } from "@/test/database";
import { tinyCase, tinyEntry, tinySuite, writeTree } from "@/test/ddbench/tiny-suite";
import { serveRepository } from "@/test/git-server";
import { jsonLines } from "@/test/misbehavior";
import { useInstance } from "@/test/pipeline";
import { startWorker } from "@/worker/main";
import { withSandboxHost } from "@/worker/scheduling/presence";
import * as validate from "./validate";

useInstance();
let worker;
const start = async () => (worker = await startWorker({ slots: 1 }));
beforeAll(async () => {
  process.env.FAULTLINE_SANDBOX = "namespace";
  await start();
});
afterAll(async () => {
  await worker.stop();
  await withSandboxHost((host) => host.prune());
});

const ROWS = jsonLines([{ completion_path: "D/p/a.py", prompt: "Delete it." }]);
const PATIENTLY = { timeout: 600_000, interval: 50 };
const folderOf = (files) => writeTree(mkdtempSync(path.join(dataDir(), "files-")), files);
const pack = (files) => execFileSync("tar", ["-cz", "."], { cwd: folderOf(files) });
const inside = (folder, files) => Object.fromEntries(Object.entries(files).map(([k, v]) => [`${folder}/${k}`, v]));
const upload = (filename, bytes) => storeSuiteUpload({ filename, body: [bytes] });
const add = (request) => startAdding(OPERATOR, AddRequest.parse({ check: false, ...request }));

async function ended(id) {
  await expect.poll(async () => isUnderWay((await getSuiteState(id, OPERATOR)).job), PATIENTLY).toBe(false);
  return getSuiteState(id, OPERATOR);
}

async function serve(answer) {
  const server = createServer(answer);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

it("adds a git URL, then checks its cases, and says so in its log", async () => {
  const registry = { version: "2.0.0", cases: ["works", "broken", "absent"].map((case_id) => tinyEntry({ case_id })) };
  const cases = { ...tinyCase("works"), ...tinyCase("broken"), "cases/broken/reproduce.sh": "exit 0" };
  const folder = folderOf(inside("Our Bugs", tinySuite({}, { "registry/case_registry.json": registry, ...cases })));
  const git = "git init -q && git add . && git -c user.name=t -c user.email=t@example.org commit -qm cases";
  execFileSync("bash", ["-c", git], { cwd: path.join(folder, "Our Bugs") });

  expect(await add({ source: await serveRepository(`${folder}/Our Bugs`), check: true })).toBe("our-bugs");
  const { job, ...state } = await ended("our-bugs");
  expect(state).toEqual({ id: "our-bugs", status: "ready", problem: null, runnableCases: 2 });
  expect(job).toMatchObject({ stage: "checking", status: "done", done: 2, total: 2 });
  expect(job.log.join("\n")).toMatch(
    /Cloning git:.*Added 2 cases.*absent: cases\/absent is missing.*works is checked, and counts.*broken is excluded\. The unfixed tree never fails.*Of 2 cases, 1 is excluded/s,
  );
  expect(await countCaseHealth("our-bugs")).toEqual({ checked: { SOUND: 1, UNSOUND: 1 }, excluded: 1 });
  expect(await suitesOverview()).toContainEqual(expect.objectContaining({ id: "our-bugs", prepared: 2 }));

  await startChecking(OPERATOR, "our-bugs");
  expect((await ended("our-bugs")).job.status).toBe("done");
  expect(await db.oracleCheck.count()).toBe(2);
});

it("lets a check wait for its next turn after a minute, and goes on from where it was", async () => {
  const names = ["first", "second"];
  const registry = { version: "2.0.0", cases: names.map((case_id) => tinyEntry({ case_id })) };
  const cases = { ...tinyCase("first"), ...tinyCase("second"), "registry/case_registry.json": registry };
  const check = vi.spyOn(validate, "checkBeforeSpending").mockImplementation(async () => {
    vi.setSystemTime(Date.now() + 61_000);
    return null;
  });
  const change = vi.spyOn(work, "changeSuiteJob");
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  onTestFinished(() => void [vi.useRealTimers(), vi.restoreAllMocks()]);

  const { job } = await ended(await add({ source: folderOf(tinySuite({}, cases)), name: "turns", check: true }));
  expect(job).toMatchObject({ status: "done", done: 2 });
  expect(check).toHaveBeenCalledTimes(2);
  expect(change.mock.calls.map(([, to]) => to)).toContainEqual(expect.objectContaining({ status: "queued", done: 1 }));
});

it("adds uploaded rows with downloaded projects, and keeps no upload", async () => {
  const projects = pack({ "Source_Code/D/p/a.py": "" });
  const origin = await serve((_request, response) => response.end(projects));
  const source = await upload("C:\\Downloads\\My rows.tar.gz", pack({ "rows/fm_delf.jsonl": ROWS, "._rows": "" }));
  const id = await add({ source, projects: [`${origin}/Source_Code.tar.gz?download=true`] });
  expect(await ended(id)).toMatchObject({ id: "my-rows", status: "ready", runnableCases: 1, job: { status: "done" } });
  await expect.poll(() => db.uploadChunk.count(), PATIENTLY).toBe(0);
  await expect(add({ source })).rejects.toThrow("no longer kept");
});

it("tells only admins why an add failed, keeps no password, and forgets the failure once an add works", async () => {
  const origin = await serve((_request, response) => response.writeHead(404).end());
  const id = await add({ source: `${origin.replace("//", "//someone:a-password@")}/gone.git` });
  const problem = `${origin}/gone.git could not be cloned. There is no repository there.`;
  expect(await ended(id)).toMatchObject({ id: "gone", status: "failed", problem });
  expect(JSON.stringify(await getSuiteState(id, null))).not.toContain(origin);
  expect(await everythingStored()).not.toContain("a-password");

  await addSuite({ id, path: folderOf(tinySuite()) });
  expect(await getSuiteState(id, null)).toMatchObject({ status: "ready", problem: null });
});

it("begins an add once, goes on with it after its worker stops, and ends it when cancelled", async () => {
  const [asked, hungUp] = [vi.fn(), vi.fn()];
  const origin = await serve((_request, response) => void (asked(), response.on("close", hungUp).write("a start")));
  const request = { source: `${origin}/slow.tar.gz` };
  const clicks = await Promise.allSettled([add(request), add(request)]);
  expect(clicks.map(({ value, reason }) => value ?? reason.code).sort()).toEqual(["conflict", "slow"]);
  await expect.poll(() => asked.mock.calls.length, PATIENTLY).toBe(1);
  const first = await db.suiteJob.findUniqueOrThrow({ where: { suiteId: "slow" } });

  await worker.stop();
  expect(readdirSync(path.join(dataDir(), "tmp"))).toEqual([]);
  await start();
  await expect.poll(() => asked.mock.calls.length, PATIENTLY).toBe(2);
  expect(await changeSuiteJob(first, { status: "done" })).toBe(false);
  expect((await getSuiteState("slow", null)).status).toBe("adding");

  await cancelSuiteJob(OPERATOR, "slow");
  await expect.poll(() => hungUp.mock.calls.length, PATIENTLY).toBe(2);
  expect(await ended("slow")).toMatchObject({ status: "failed", problem: "It was cancelled." });
});

it.each([
  ["a.zip", () => Buffer.from("PK\x03\x04"), "a.zip is a zip file."],
  ["a.tar.gz", () => pack(tinySuite()).subarray(0, 200), "a.tar.gz is cut off or damaged."],
  ["a.tgz", () => readFileSync("README.md"), "a.tgz is neither a folder nor a tar archive."],
  ["a.tar.gz", () => pack({ "notes.txt": "" }), "a.tar.gz is not laid out as a suite"],
  ["fm_delf.jsonl", () => Buffer.from(ROWS), "fm_delf.jsonl holds rows, but not the projects"],
])("names what is wrong with the upload %s", async (name, bytes, start) => {
  const { message } = await addSuite({ path: await upload(name, bytes()) }).catch((error) => error);
  expect(message.slice(0, start.length)).toBe(start);
});

it("keeps other cases out of the suite that catalogues the authors' own", async () => {
  await db.suite.create({ data: { id: "ddbench", benchmark: "ddbench", name: "DDBench" } });
  await db.case.create({ data: { suiteId: "ddbench", name: "theirs", position: 0, facets: {}, summary: {} } });
  async function tryAdding(name) {
    const registry = { version: "2.0.0", cases: [tinyEntry({ case_id: name })] };
    await add({
      name: "ddbench",
      source: folderOf(tinySuite({}, { "registry/case_registry.json": registry, ...tinyCase(name) })),
    });
    const { job } = await ended("ddbench");
    return [job.status, job.problem, await db.case.count({ where: { suiteId: "ddbench" } })];
  }
  expect(await tryAdding("ours")).toEqual([
    "failed",
    expect.stringContaining("None of its cases is one of DDBench's"),
    1,
  ]);
  expect(await tryAdding("theirs")).toEqual(["done", null, 1]);
});
