import { expect, it } from "vitest";
import { ddbenchInfo } from "@/lib/benchmarks/ddbench/info";
import { CostChart } from "./cost-chart";

it("gives an entry with one mode that mode's colour, and credits no authors who published nothing", () => {
  const passRate = { ranked: true, costUsd: 4, total: 4, rate: 0.5 };
  const ranked = [["symptom"], ["context"], ["symptom", "context"]].map((modes, id) => ({
    entry: { id: `${id}`, model: modes.join() },
    passRates: Object.fromEntries(modes.map((mode) => [mode, passRate])),
  }));
  const board = { suite: { name: "DDBench", benchmark: ddbenchInfo }, view: { filter: { tier: 1 } }, ranked };
  const { caption, children } = CostChart({ board }).props;
  const { marks } = children.props;
  expect(caption).toBe("DDBench · Tier 1.");
  expect(marks).toMatchObject([{ quiet: true }, { quiet: false }, { quiet: false, from: { x: 1 } }]);
});
