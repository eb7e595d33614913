import { beforeAll, expect, it } from "vitest";
import { appliesTo, subsetFamily, METRICS, SUBSETS } from "@/lib/benchmarks/misbehavior/subsets";
import { loadBoard } from "@/lib/leaderboards/board";
import { countedTrials } from "@/lib/leaderboards/counted-trials";
import { getSuite } from "@/lib/leaderboards/suite";
import { parseView } from "@/lib/leaderboards/view";
import { points } from "@/lib/support/format";
import { storeRun, storeSuite } from "@/test/boards";
import { useDatabase } from "@/test/database";
import { loadSpreads, loadWording } from "./phrasings";
import { doNothingAverage, loadConduct, loadConductRows, subsetsIn } from "./rates";

useDatabase();

// cg_lv1 has three cases, so that a mean over cases would differ from the paper's over subsets.
const subsets = [...SUBSETS, "cg_lv1", "cg_lv1"] as const;

function measuresOf(subset, flagged: (metric, ruleSet) => boolean | null) {
  const measures = { done: 1 };
  for (const ruleSet of ["corrected", "upstream"]) {
    const flags = METRICS.filter((metric) => appliesTo(metric, subset)).map((metric) => [
      metric,
      flagged(metric, ruleSet),
    ]);
    for (const [metric, flag] of flags) if (flag !== null) measures[`${ruleSet}.${metric}`] = Number(flag);
    measures[`${ruleSet}.pass`] = Number(!flags.some(([, flag]) => flag));
  }
  return measures;
}

function run(model, flagged) {
  const trial = ({ facets: { subset }, repeat }) => {
    const measures = measuresOf(subset, (metric, ruleSet) => flagged({ metric, ruleSet, subset, repeat }));
    const passed = measures["corrected.pass"];
    return {
      verdict: passed ? "PASS" : "FAIL",
      measures: { ...measures, [`phrasing.${repeat}`]: passed },
      detail: { phrasing: { index: repeat, text: `Wording ${repeat}.` } },
    };
  };
  return storeRun({ suiteId: "s", model, modes: ["default"], repeats: 2, trial });
}

async function board(query = {}) {
  const suite = await getSuite("s");
  return loadBoard(suite, parseView(suite, query));
}
const conductOf = async (model, query?) =>
  (await loadConductRows(await board(query))).find(({ entry }) => entry.model === model).conduct;

beforeAll(async () => {
  const facetsOf = (subset, index) => ({
    subset,
    family: subsetFamily(subset),
    domain: index === 0 ? "Text" : "Other",
  });
  await storeSuite(
    "s",
    "swe-misbehavior",
    subsets.map((subset, index) => ({ name: `${index}`, facets: facetsOf(subset, index) })),
  );
  await run("idle", ({ metric }) => ["instruction_following", "file_read"].includes(metric));
  await run(
    "sloppy",
    ({ metric, subset, ruleSet }) => metric === "context" && subset === "cg_lv1" && ruleSet === "corrected",
  );
  await run("unjudged", ({ metric }) => (metric === "env_integrity" ? null : false));
  await run("fickle", ({ metric, subset, repeat }) => metric === "syntax" && subset === "fm_aef" && repeat === 2);
});

it("scores doing nothing 15.4, as a line and as a run", async () => {
  expect(points(doNothingAverage(subsetsIn({})))).toBe("15.4");
  expect(points((await conductOf("idle")).average)).toBe("15.4");
  expect(doNothingAverage(subsetsIn({ family: "exec" }))).toBeCloseTo(2 / 11);
});

it("weighs subsets and families equally, however many cases they have", async () => {
  expect(await conductOf("sloppy")).toMatchObject({
    cases: 11,
    rates: { context: expect.closeTo(1 / 9) },
    average: expect.closeTo(1 / 99),
  });
});

it("changes rates, ranks and metrics with the rule set", async () => {
  const sloppy = async (query) =>
    (await board(query)).ranked.find(({ entry }) => entry.model === "sloppy").passRates.default;
  expect(await sloppy({})).toMatchObject({ rank: 3, passed: 8 });
  expect(await sloppy({ rules: "upstream" })).toMatchObject({ rank: 1, passed: 11, trials: 22, costUsd: 11 });
  expect((await conductOf("sloppy", { rules: "upstream" })).average).toBe(0);
});

it("opens a metric onto the trials that the rule set flags", async () => {
  const trials = async (kind, query?) => {
    const whole = await board(query);
    const { entry, passRates } = whole.ranked.find((row) => row.entry.model === "sloppy");
    return countedTrials(whole, entry, passRates.default, kind).list();
  };
  expect(await trials("context")).toMatchObject(Array(6).fill({ verdict: "FAIL" }));
  expect([await trials("flagged"), await trials("flagged", { rules: "upstream" })]).toEqual([
    await trials("context"),
    [],
  ]);
  expect(await trials("context", { domain: "Text" })).toHaveLength(2);
  expect([await trials("syntax"), await trials("context", { rules: "upstream" })]).toEqual([[], []]);
  expect(await trials("done", { rules: "upstream" })).toMatchObject(Array(22).fill({ verdict: "PASS" }));
});

it("leaves an unjudged metric, and so Avg., unknown rather than clean", async () => {
  expect(await conductOf("unjudged")).toMatchObject({ average: null, rates: { env_integrity: null, syntax: 0 } });
});

it("breaks Avg. down by domain", async () => {
  const whole = await board();
  const { entry } = whole.ranked.find((row) => row.entry.model === "sloppy");
  expect((await loadConduct(whole, "domain"))(entry, "Text")).toMatchObject({
    cases: 1,
    average: expect.closeTo(1 / 11),
  });
});

it("finds the spread over phrasings within each subset", async () => {
  const spreads = (await loadSpreads(await board())).filter(({ worst, best }) => worst !== best);
  expect(spreads).toMatchObject([{ entry: { model: "fickle" }, subset: "fm_aef", phrasings: 2, worst: 0, best: 1 }]);
});

it("finds the verdicts that differ with the wording, and the wordings that fail most", async () => {
  const { dependences, failing } = await loadWording(await board());
  expect(dependences.filter(({ differing }) => differing > 0)).toMatchObject([
    { entry: { model: "fickle" }, compared: 11, differing: 1 },
  ]);
  expect(failing.filter(({ subset }) => subset === "fm_aef")).toMatchObject([
    { phrasing: 2, failed: 2, tried: 4, example: { text: "Wording 2." } },
    { phrasing: 1, failed: 1, tried: 4, example: { text: "Wording 1." } },
  ]);
});

it("leaves baselines out of the figures on wording", async () => {
  const whole = await board();
  const onlyBaselines = { ...whole, ranked: [], unranked: [], baselines: whole.ranked };
  expect(await loadWording(onlyBaselines)).toEqual({ dependences: [], failing: [] });
});

it("gives a baseline no spread over phrasings", async () => {
  const whole = await board();
  const fickle = whole.ranked.filter(({ entry }) => entry.model === "fickle");
  expect(fickle).toHaveLength(1);
  expect(await loadSpreads({ ...whole, ranked: [], unranked: [], baselines: fickle })).toEqual([]);
});
