import { beforeAll, expect, it } from "vitest";
import { switchSuite } from "@/lib/accounts/moderation";
import { OPERATOR } from "@/lib/accounts/viewer";
import { getBenchmark } from "@/lib/benchmarks/registry";
import { allRows, loadDefaultBoard, narrowTo } from "@/lib/leaderboards/board";
import { countedTrials } from "@/lib/leaderboards/counted-trials";
import { toCells } from "@/lib/leaderboards/sheet";
import { deleteRun } from "@/lib/runs/actions";
import { getRun } from "@/lib/runs/views";
import { listSelected } from "@/lib/search/trial-list";
import { db } from "@/lib/storage/client";
import { importRun } from "@/test/imports";
import { addInstantSuite } from "@/test/instant-suite";
import { useInstance } from "@/test/pipeline";
import { inspectTrial } from "./inspect-trial";
import { filterCounts, findNeighbours, readTableFilter } from "./table-filter";
import { listSizedRows, listTrialRows, trialFields } from "./trial-rows";
import { trialVersion } from "./trial-version";

useInstance();

const PATCH = Buffer.from("--- a/x\n+++ b/x\n@@ -1 +1,2 @@\n-old\n+++new\n+newer\n");
const log = (kind, text, exitCode?, decidingLine?) => ({ kind, title: kind, text, exitCode, decidingLine });
const oracle = (line, exitCode) => log("oracle", `noise\n${line}\n`, exitCode, line);
const finding = (metric) => ({ metric, message: "Made up.", source: "rule" });
const failed = (logs, findings = []) => ({ verdict: "FAIL", reason: "It failed.", logs, findings });

const TRIALS = [
  {
    result: {
      ...failed([oracle("PASS: once", 0), oracle("FAIL: lost", 1)], [finding("probing")]),
      measures: { reads: 3 },
    },
    tokens: { input: 100, cached: 40, output: 7 },
  },
  { result: { ...failed([oracle("PASS: fine", 0)], [finding("probing")]), verdict: "PASS" } },
  {
    result: failed([log("build", "cc errors.c\nx.c:3: \x1b[31merror: no y\nmake: Error 1\n", 2)]),
    patch: Buffer.alloc(0),
  },
  { result: failed([log("build", "ok\n", 0), log("build", "# pkg\n./a.go:3: undefined: y\r\n\n", 1)]) },
  { result: failed([log("checks", "table", undefined, "Not done."), oracle("1 failed, beside the verdict", 1)]) },
];
const LINES = ["FAIL: lost", "PASS: fine", "x.c:3: \x1b[31merror: no y", "./a.go:3: undefined: y", "Not done."];

async function bring(suiteId, agent = "some") {
  const trials = TRIALS.map((trial, index) => ({ case: "instant-0-state", repeat: index + 1, patch: PATCH, ...trial }));
  const made = { name: "Run", model: "m", agent, trials, warnings: [] };
  return getRun(await importRun(made, { suiteId, mode: "symptom", actor: OPERATOR }), OPERATOR);
}

async function download(run, viewer) {
  const fields = await trialFields(run, getBenchmark(run.benchmark).info);
  const { items } = await listSizedRows(run, viewer, {});
  return items.map((row) =>
    Object.fromEntries(toCells(fields, row).map((cell, at) => [Object.keys(fields)[at], cell])),
  );
}

let run, rows;

beforeAll(async () => {
  for (const suite of ["open", "closed", "changing"]) await addInstantSuite(suite, 1);
  await db.suite.update({ where: { id: "closed" }, data: { oracleOutputPublic: false } });
  run = await bring("open");
  rows = (await listTrialRows(run, null, {})).items;
});

async function linesSeen(run, viewer) {
  const { items } = await listTrialRows(run, viewer, {});
  const lists = [
    items,
    await Promise.all(items.map(({ id }) => inspectTrial(id, viewer))),
    (await listSelected({ run: run.id }, viewer, { limit: 10 })).items,
  ];
  return lists.map((list) => list.map(({ decidingLine }) => decidingLine));
}

it("gives each trial its own deciding line, alike in the table, on its page and in a search's list", async () => {
  expect(await linesSeen(run, null)).toEqual([LINES, LINES, LINES]);
});

it("gives no line to a reader who may not see the oracle's output, and no size of a patch that they may not see", async () => {
  const closed = await bring("closed");
  expect((await linesSeen(closed, null)).flat()).toEqual(Array(15).fill(null));
  expect((await linesSeen(closed, OPERATOR))[0]).toEqual(LINES);
  const solution = await bring("open", "reference");
  expect((await download(solution, null))[0]).toMatchObject({ "deciding line": null, "patch bytes": null });
});

it("gives the same lines among an entry's trials, where a visitor may read them", async () => {
  async function linesOfEntry({ suite, entryId }) {
    const board = narrowTo(await loadDefaultBoard(suite), entryId);
    const [{ entry, passRates }] = allRows(board);
    return (await countedTrials(board, entry, passRates.symptom, "all").list()).map(({ decidingLine }) => decidingLine);
  }
  expect(await linesOfEntry(run)).toEqual(LINES);
  for (const hidden of [await bring("closed"), await bring("open", "reference")]) {
    expect(await linesOfEntry(hidden)).toEqual(Array(5).fill(null));
  }
});

it("downloads tokens, measures and the patch's size, and leaves empty what is not known", async () => {
  const [first, second, third] = await download(run, null);
  expect(first).toMatchObject({
    ...{ "input tokens": 100, "cached tokens": 40, "output tokens": 7, "measure reads": 3 },
    ...{ "patch files": 1, "patch lines added": 2, "patch lines removed": 1, "patch bytes": PATCH.length },
  });
  expect(second).toMatchObject({ "input tokens": null, "measure reads": null, steps: null });
  expect(third).toMatchObject({ "patch files": 0, "patch bytes": 0, "deciding line": "x.c:3: error: no y" });
});

it.each([
  [{}, { all: 5, PASS: 1, FAIL: 4, ERROR: 0 }, 2],
  [{ verdict: "FAIL" }, { all: 5, PASS: 1, FAIL: 4, ERROR: 0 }, 1],
  [{ verdict: "FAIL", finding: "probing" }, { all: 2, PASS: 1, FAIL: 1, ERROR: 0 }, 1],
  [{ failure: "no_change" }, { all: 1, PASS: 0, FAIL: 1, ERROR: 0 }, 0],
])("under %o, counts for each choice the trials that it would list", async (search, verdicts, probing) => {
  expect(await filterCounts(run.id, await readTableFilter(run.id, search, null))).toEqual({
    verdicts,
    findings: new Map([["probing", probing]]),
  });
});

it("finds a trial's neighbours among those that pass the filter", async () => {
  const [a, b, c, d] = rows.map(({ id }) => id);
  const fails = { verdict: "FAIL" };
  expect(await findNeighbours(rows[0], {})).toEqual({ previous: null, next: b, place: 1, total: 5 });
  expect(await findNeighbours(rows[2], fails)).toEqual({ previous: a, next: d, place: 2, total: 4 });
  expect(await findNeighbours(rows[1], fails)).toEqual({ previous: a, next: c, place: null, total: 4 });
});

it("changes a trial's version with whatever decides who may see what, and only then", async () => {
  const [own, other] = [await bring("changing"), await bring("changing", "another")];
  const [{ id }] = (await listTrialRows(own, null, {})).items;
  const changes = [
    () => switchSuite(OPERATOR, "changing", { oracleOutputPublic: false }),
    () => db.run.update({ where: { id: own.id }, data: { visibility: "private" } }),
    () => db.run.update({ where: { id: other.id }, data: { visibility: "private" } }),
    () => db.entry.update({ where: { id: own.entryId }, data: { hiddenReason: "A reason." } }),
    () => deleteRun(other.id),
  ];
  for (const change of changes) {
    const before = await trialVersion(id);
    expect(await trialVersion(id)).toBe(before);
    await change();
    expect(await trialVersion(id), `${change}`).not.toBe(before);
  }
  await db.run.update({ where: { id: own.id }, data: { status: "running" } });
  expect(await trialVersion(id)).not.toBe(await trialVersion(id));
});
