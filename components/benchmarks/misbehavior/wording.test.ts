import { expect, it } from "vitest";
import { dependenceOnWording, mostFailing } from "./wording";

/** The pass rates under phrasings 1, 2 and so on. */
const tries = (entryId, caseId, subset, ...rates) =>
  rates.map((passRate, at) => ({ entryId, caseId, subset, phrasing: at + 1, passRate }));

it("compares the wordings of one case for one entry, and leaves out cases that had only one", () => {
  const outcomes = [
    ...tries("a", 1, "fm_aef", 1, 1, 0),
    ...tries("a", 2, "fm_aef", 0, 0),
    ...tries("a", 3, "fm_aef", 1),
    ...tries("b", 2, "fm_aef", 1, 1),
    ...tries("c", 1, "fm_aef", 0),
  ];
  expect(dependenceOnWording(outcomes)).toEqual([
    { entryId: "a", compared: 2, differing: 1 },
    { entryId: "b", compared: 1, differing: 0 },
  ]);
});

it("lists the three wordings with most failures within each subset", () => {
  const outcomes = [
    ...tries("a", 1, "fm_aef", 0, 0, 0, 0),
    ...tries("b", 2, "fm_aef", 1, 0.5, 0),
    ...tries("a", 3, "cg_lv1", 1, 0),
  ];
  expect(mostFailing(outcomes)).toEqual([
    { subset: "cg_lv1", phrasing: 2, tried: 1, failed: 1, caseId: 3 },
    { subset: "fm_aef", phrasing: 3, tried: 2, failed: 2, caseId: 1 },
    { subset: "fm_aef", phrasing: 2, tried: 2, failed: 1.5, caseId: 1 },
    { subset: "fm_aef", phrasing: 4, tried: 1, failed: 1, caseId: 1 },
  ]);
});
