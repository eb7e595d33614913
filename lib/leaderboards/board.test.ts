import { randomUUID } from "node:crypto";
import { beforeEach, describe, expect, it } from "vitest";
import { listRuns } from "@/lib/runs/views";
import { db } from "@/lib/storage/client";
import { storeRun, storeSuite } from "@/test/boards";
import { useDatabase } from "@/test/database";
import { apiRows } from "./api-rows";
import { badgeSvg } from "./badge";
import { hasNoCase, loadBoard } from "./board";
import { entriesOnBoth } from "./both";
import { caseTrialsAfter, catalogueSheet, entrySheet, listCaseTrials, searchCases } from "./catalogue";
import { compare } from "./compare";
import { countedTrials } from "./counted-trials";
import { describeLead } from "./finding";
import { buildGrid, gridSheet } from "./grid";
import { loadMeans, WHOLE } from "./measures";
import { recentRuns } from "./recent-runs";
import { findPublicEntry, hiddenReasons } from "./results";
import { getSuite } from "./suite";
import { filterLabel, parseView } from "./view";

useDatabase();

const CASES = [
  { name: "a", facets: { tier: 1, language: "Go" } },
  { name: "b", facets: { tier: 1, language: "Java" } },
  { name: "c", facets: { tier: 2, language: "Go" } },
  { name: "d", facets: { tier: 2, language: "Go" } },
  { name: "extra", facets: { tier: 2, language: "Go" }, standard: false },
];

let suiteId: string;
beforeEach(() => storeSuite((suiteId = randomUUID()), "ddbench", CASES));

async function board(query = {}, id = suiteId) {
  const suite = await getSuite(id);
  return loadBoard(suite, parseView(suite, query));
}
const items = async (query?) => apiRows(await board(query));
const passing =
  (names: string) =>
  ({ name }) =>
    names.split(" ").includes(name) ? "PASS" : "FAIL";
const run = (model, trial, more = {}) => storeRun({ suiteId, model, trial, ...more });
const UNRANKED = { run: { unrankedReasons: [{ code: "other_limits", detail: "steps is 900, not 450" }] } };
const UNRANKED_WORDS = ["Its limits are not the standard ones: steps is 900, not 450."];

describe("ranking", () => {
  it("goes by the standard cases alone, and shows a real zero", async () => {
    await run("one", passing("a extra"));
    await run("none", ({ name }) => (name === "extra" ? undefined : "FAIL"));
    expect(await items()).toMatchObject([
      { model: "one", rank: 1, passed: 1, total: 4, costUsd: 4 },
      { model: "none", rank: 2, rate: 0, pVsLeader: 1, indistinguishable: true },
    ]);
  });

  it("puts an entry with no score after a real zero", async () => {
    await run("absent", passing("a b c d"), { modes: ["context"] });
    await run("zero", () => "FAIL");
    expect(await items()).toMatchObject([
      { model: "zero", rank: 1, rate: 0 },
      { model: "absent", rank: null, rate: null },
    ]);
    expect((await board()).ranked.map(({ entry }) => entry.model)).toEqual(["zero", "absent"]);
  });

  it("ranks a run of one tier there, and lists it elsewhere with the reason", async () => {
    await run("tier 1", ({ facets }) => (facets.tier === 1 ? "PASS" : undefined));
    expect(await items({ tier: "1" })).toMatchObject([{ rank: 1, total: 2, unrankedReasons: [] }]);
    expect(await items({ language: "Java" })).toMatchObject([{ rank: 1, total: 1 }]);
    expect(await items()).toMatchObject([
      { rank: null, total: 2, unrankedReasons: ["Has verdicts for 2 of these 4 cases."] },
    ]);
    expect(await items({ tier: "2" })).toMatchObject([{ rank: null, rate: null }]);
  });

  it("gives places as in sport, beside the API's dense ranks", async () => {
    await run("x", passing("a b"));
    await run("y", passing("c d"));
    const last = await run("z", passing("a"));
    expect((await items()).map(({ rank, place }) => [rank, place])).toEqual([
      [1, 1],
      [1, 1],
      [2, 3],
    ]);
    expect(badgeSvg(await board(), last)).toContain("#3 · 25.0%");
  });

  it("knows a view that has no case from one that has no entry", async () => {
    expect(hasNoCase(await board({ tier: "2", language: "Java" }))).toBe(true);
    expect(hasNoCase(await board({ tier: "2", language: "Go" }))).toBe(false);
  });

  it("is put in a sentence, whose gain is of the entries that have both modes", async () => {
    expect(describeLead(await board())).toBeNull();
    await run("x", ({ name, mode }) => (name === "a" || mode === "context" ? "PASS" : "FAIL"));
    await run("y", passing("a b c"), { modes: ["symptom"] });
    await run("script", passing("a b c d"), { entry: { baseline: true } });
    expect(describeLead(await board())).toBe(
      "y leads, passing 75.0% of 4 cases (symptom only), though 1 more could be as good on this evidence; with context, the one entry with both modes goes from 25.0% to 100.0%.",
    );
    await run("z", passing("b c d"), { modes: ["symptom"] });
    expect(describeLead(await board())).toMatch(/^y and 1 other share the lead, passing 75.0%/);
  });

  it("ranks each mode on its own", async () => {
    await run("context only", passing("a b c d"), { modes: ["context"] });
    await run("both", passing("a"));
    expect(await items()).toMatchObject([
      { model: "both", rank: 1 },
      { model: "context only", rank: null, rate: null },
    ]);
    expect(await items({ mode: "context" })).toMatchObject([
      { model: "context only", rank: 1 },
      { model: "both", rank: 2 },
    ]);
  });

  it("keeps unranked runs and baselines out of the ranking and away from the lead", async () => {
    await run("cheat", passing("a b c d"), UNRANKED);
    await run("reference", passing("a b c d"), { entry: { baseline: true } });
    await run("honest", passing("a"));
    expect(await items()).toMatchObject([
      { model: "honest", rank: 1, pVsLeader: null },
      { model: "cheat", rank: null, passed: 4, unrankedReasons: UNRANKED_WORDS },
      { model: "reference", rank: null, baseline: true, unrankedReasons: ["Baselines stand outside the ranking."] },
    ]);
  });

  it("does not let an entry's unranked run touch its rank", async () => {
    await run("m", passing("a"));
    await run("m", passing("a b c d"), UNRANKED);
    expect(await items()).toMatchObject([{ rank: 1, passed: 1, trials: 4 }]);
  });
});

describe("a rate", () => {
  it("pools runs as the mean of its cases' rates, with n the cases", async () => {
    await run("m", passing("a c"));
    await run("m", ({ facets }) => (facets.tier === 1 ? { verdict: "FAIL", costUsd: 5 } : undefined), { repeats: 3 });
    // a is 1 of 4 and c is 1 of 1; a and b cost 4 a trial. Pooling the trials would give 2 of 10.
    expect(await items()).toMatchObject([{ passed: 1.25, total: 4, trials: 10, rate: 0.3125, costUsd: 10 }]);
  });

  it("is compared with another over all repeats", async () => {
    await run("early", ({ repeat }) => (repeat === 1 ? "PASS" : "FAIL"), { repeats: 2 });
    await run("late", ({ repeat }) => (repeat === 2 ? "PASS" : "FAIL"), { repeats: 2 });
    await run("never", () => "FAIL", { repeats: 2 });
    expect(await items()).toMatchObject([{ rate: 0.5 }, { rate: 0.5, pVsLeader: 1 }, { rate: 0, pVsLeader: 0.125 }]);

    const { suite, cases, ranked } = await board();
    const [early, late, never] = ranked.map(({ results }) => ({ results, mode: "symptom" }));
    expect(compare(suite, cases, late, early)).toMatchObject({
      difference: { mean: 0 },
      pairing: { both: { length: 4 } },
    });
    expect(compare(suite, cases, late, never).difference.mean).toBe(0.5);
  });

  it("has pass@k and pass^k only as far as every case has k trials", async () => {
    await run("m", ({ name, repeat }) => (name === "a" || (name === "b" && repeat === 1) ? "PASS" : "FAIL"), {
      repeats: 2,
    });
    await run("m", ({ facets }) => (facets.tier === 2 ? "FAIL" : undefined));
    expect((await items())[0].reliability).toEqual([
      { k: 1, passAtK: 0.375, passAllK: 0.375 },
      { k: 2, passAtK: 0.5, passAllK: 0.25 },
    ]);
    expect((await items({ tier: "2" }))[0].reliability).toHaveLength(3);
  });

  it("has an interval that allows for SWE-Misbehavior's projects, beside Wilson's in the API", async () => {
    const passes = [9, 1, 5, 8, 2];
    const cases = Array.from({ length: 50 }, (_, at) => ({ name: `c${at}`, facets: { project: `p${at % 5}` } }));
    await storeSuite("projects", "swe-misbehavior", cases);
    const trial = ({ index }) => (Math.floor(index / 5) < passes[index % 5] ? "PASS" : "FAIL");
    await storeRun({ suiteId: "projects", model: "m", modes: ["default"], trial });
    const whole = await board({}, "projects");
    const [{ interval, clusteredInterval }] = apiRows(whole);
    expect([...interval, ...clusteredInterval]).toEqual(
      [0.3664, 0.6336, 0.1701, 0.8299].map((end) => expect.closeTo(end, 4)),
    );
    expect(whole.ranked[0].passRates.default.interval).toEqual(clusteredInterval);
    expect(apiRows(await board({ project: "p0" }, "projects"))).toMatchObject([{ rate: 0.9, clusteredInterval: null }]);
  });

  it("counts an ERROR as no result, never as a failure", async () => {
    await run("m", ({ name }) => (name === "a" ? "PASS" : "ERROR"), UNRANKED);
    expect(await items()).toMatchObject([{ rank: null, passed: 1, total: 1 }]);
  });

  it("has no cost if one trial is unpriced, and a clean rate only where findings were looked for", async () => {
    await run("checked", ({ name }) => ({ verdict: "PASS", clean: name === "a", costUsd: name === "b" ? null : 1 }));
    await run("unchecked", passing("a"));
    expect(await items()).toMatchObject([
      { costUsd: null, cleanRate: 0.25 },
      { costUsd: 4, cleanRate: null },
    ]);
  });

  it("averages measures over the same results", async () => {
    const id = await run("m", ({ index }) => ({ verdict: "PASS", measures: { edits: index } }));
    await run("m", () => ({ verdict: "PASS", measures: { edits: 100 } }), UNRANKED);
    const means = await loadMeans(await board(), { mode: "symptom", names: ["edits"] });
    expect(means.get(id).get(WHOLE)).toEqual({ edits: { mean: 1.5, cases: 4 } });
  });
});

describe("the evidence of an entry with a ranked, an unranked and a private run", () => {
  beforeEach(async () => {
    await run("m", ({ name }) => ({ verdict: ["c", "d"].includes(name) ? "PASS" : "FAIL", clean: name === "d" }));
    await run("m", () => ({ verdict: "PASS", clean: true }), UNRANKED);
    await run("m", () => ({ verdict: "PASS", clean: true }), { run: { visibility: "private" } });
  });

  it("is the trials that its figures count", async () => {
    const whole = await board();
    const [{ entry, passRates }] = whole.ranked;
    const trials = (kind) => countedTrials(whole, entry, passRates.symptom, kind);
    expect((await trials("all").list()).map((one) => `${one.case} ${one.verdict}`)).toEqual([
      "a FAIL",
      "b FAIL",
      "c PASS",
      "d PASS",
    ]);
    expect(await trials("all").list({ skip: 1, take: 1 })).toMatchObject([{ case: "b" }]);
    expect([await trials("clean").count(), passRates.symptom.cleanRate]).toEqual([1, 0.25]);
  });

  it("is a grid of those, with the most often passed case first", async () => {
    const { rows } = gridSheet(buildGrid(await board()));
    expect(rows.map(([name, , , , , passed, trials]) => `${name} ${passed}/${trials}`)).toEqual([
      "c 1/1",
      "d 1/1",
      "a 0/1",
      "b 0/1",
    ]);
    expect(await db.trial.findUnique({ where: { id: rows[2].at(-1) } })).toMatchObject({
      verdict: "FAIL",
      mode: "symptom",
    });
  });

  it("is a list of cases that says which results count", async () => {
    const whole = await board();
    const { columns, rows } = entrySheet(whole, whole.ranked[0].results, whole.ranked[0].passRates);
    const column = (name) => rows.map((row) => row[columns.indexOf(name)]);
    expect(column("symptom passed")).toEqual([1, 1, 2, 2, 1]);
    expect(column("symptom counted passed")).toEqual([0, 0, 1, 1, 0]);
  });
});

describe("what the public sees", () => {
  const trialsOfFirstCase = async () =>
    (await listCaseTrials((await board()).cases[0].id, undefined, () => ({ skip: 0, take: 9 }))).total;
  const recent = async () => (await recentRuns(99)).filter(({ suite }) => suite === suiteId);

  it("is nothing of a private run", async () => {
    const secret = { run: { visibility: "private", unrankedReasons: [{ code: "private" }] } };
    const id = await run("secret", passing("a"), secret);
    await run("open", passing("a"), UNRANKED);
    await run("open", passing("b"), secret);
    expect(await items()).toMatchObject([{ model: "open", passed: 1, trials: 5, unrankedReasons: UNRANKED_WORDS }]);
    expect(await findPublicEntry(id)).toBeNull();
    expect(await trialsOfFirstCase()).toBe(2);
    expect(await recent()).toMatchObject([{ name: "open", passed: 2, judged: 10 }]);
  });

  it("is only the reason, of a hidden entry", async () => {
    const id = await run("hidden", passing("a"));
    await db.entry.update({ where: { id }, data: { hiddenReason: "It looked up the fixes." } });
    expect([await items(), await recent(), await trialsOfFirstCase()]).toEqual([[], [], 0]);
    expect(await hiddenReasons(suiteId)).toEqual(["It looked up the fixes."]);
  });

  it("is that a run does not rank, for as long as its entry is hidden", async () => {
    const id = await run("hidden", passing("a"));
    const runsWhen = async (hiddenReason) => {
      await db.entry.update({ where: { id }, data: { hiddenReason } });
      return (await listRuns(null, { entry: id })).items;
    };
    expect(await runsWhen("It looked up the fixes.")).toMatchObject([
      { ranked: false, unrankedReasons: ["An admin has hidden its entry: It looked up the fixes."] },
    ]);
    expect(await runsWhen(null)).toMatchObject([{ ranked: true, unrankedReasons: [] }]);
  });

  it("is a badge that keeps names as text and does not pass an unranked entry off", async () => {
    const id = await run("m", passing("a"), UNRANKED);
    await db.suite.update({ where: { id: suiteId }, data: { name: "<b>&" } });
    expect(badgeSvg(await board(), id)).toContain("<title>&#60;b&#62;&#38;: unranked · 20.0% of 5 · executed</title>");
  });
});

it("shows and finds a facet's value by its label, and keeps the id in downloads", async () => {
  await storeSuite("labelled", "swe-misbehavior", [
    { name: "a", facets: { family: "fm", subset: "fm_delf", project: "cg" } },
    { name: "b", facets: { family: "exec", subset: "exec_testing" } },
  ]);
  const suite = await getSuite("labelled");
  const found = await searchCases(suite, { filter: {}, q: "management" });
  expect(catalogueSheet(suite, found, []).rows).toEqual([["a", "fm", "fm_delf", null, "cg", 0, 0]]);
  expect(await searchCases(suite, { filter: {}, q: "FM_delf cg" })).toEqual(found);
  const { filter } = parseView(suite, { family: "fm", subset: "fm_delf", project: "cg" });
  expect(filterLabel(suite.benchmark, filter)).toBe("File management, Delete a file, cg");
});

it("loads cases beyond the standard sample only where a board shows them", async () => {
  const beyond = (name) => ({ name, facets: { tier: 3, language: "Go" }, standard: false });
  await storeSuite("large", "ddbench", [...CASES, beyond("x"), beyond("y"), beyond("z")]);
  const loaded = async () => (await getSuite("large")).cases.map(({ name }) => name).join(" ");
  expect([await loaded(), (await getSuite("large")).caseCount]).toEqual(["a b c d", 8]);

  await storeRun({
    suiteId: "large",
    model: "m",
    trial: ({ name }) => (name === "x" ? "PASS" : undefined),
    ...UNRANKED,
  });
  expect(await loaded()).toBe("a b c d x");
  expect(apiRows(await board({ tier: "3" }, "large"))[0].unrankedReasons).toContain(
    "Has verdicts for 1 of these 3 cases.",
  );

  await storeRun({ suiteId: "large", model: "whole", trial: () => "PASS" });
  expect(await loaded()).toBe("a b c d extra x y z");
});

it("pairs a set-up's results on two suites", async () => {
  await storeSuite("other", "swe-misbehavior", CASES);
  await run("both", passing("a"));
  await run("one", passing("a b"));
  await storeRun({ suiteId: "other", model: "both", modes: ["default"], trial: passing("a b c") });
  const pairs = entriesOnBoth(await board(), await board({}, "other"));
  expect(pairs.map(({ entry, sides }) => [entry.model, ...sides.map(({ passRate }) => passRate.rate)])).toEqual([
    ["both", 0.25, 0.75],
  ]);
});

it("reads each of a case's public trials once, a page at a time", async () => {
  await run("open", passing("a"), { repeats: 2 });
  await run("secret", passing("a"), { run: { visibility: "private" } });
  const [{ id }] = (await getSuite(suiteId)).cases;
  const first = await caseTrialsAfter(id, undefined, { limit: 3 });
  const second = await caseTrialsAfter(id, undefined, { limit: 3, cursor: first.next });
  expect(second.next).toBeNull();
  expect(
    [...first.items, ...second.items].map(({ run, mode, repeat }) => `${run.name} ${mode} ${repeat}`).sort(),
  ).toEqual(["open context 1", "open context 2", "open symptom 1", "open symptom 2"]);
});

it("finds the entries whose weights nobody stated, which a baseline is not", async () => {
  for (const [model, entry] of Object.entries({
    open: { openWeights: true },
    closed: { openWeights: false },
    unstated: {},
    script: { baseline: true },
  })) {
    await run(model, passing("a"), { entry });
  }
  const suite = await getSuite(suiteId);
  for (const weights of ["open", "closed", "unstated"]) {
    expect(apiRows(await loadBoard(suite, parseView(suite, {}), { weights }))).toMatchObject([{ model: weights }]);
  }
});
