import path from "node:path";
import { expect, it } from "vitest";
import { readTrajectories } from "@/lib/trajectories/read";
import { useFolders } from "@/test/ddbench/suite";
import { faultline } from "@/test/process";

const folder = useFolders();
const step = { source: "agent", message: "Hello", metrics: { prompt_tokens: 7, completion_tokens: 2 } };
const FILE = JSON.stringify({ schema_version: "ATIF-v1.8", agent: { name: "a", version: "1" }, steps: [step] });
const TOTALS = { format: "atif-1", steps: 1, costUsd: null, tokens: { input: 7, cached: null, output: 2 } };

const run = (content, ...options) =>
  faultline(["trajectory", path.join(folder({ "t.json": content }), "t.json"), ...options]);

it("prints a file's totals with null for what it lacks, and a list for a file of several", async () => {
  expect(JSON.parse((await run(FILE, "--json")).stdout)).toEqual(TOTALS);
  expect(JSON.parse((await run(`${FILE}\n${FILE}\n`, "--json")).stdout)).toEqual([TOTALS, TOTALS]);
});

it("converts a file", async () => {
  const { stdout } = await run(FILE, "--to", "mini-swe-agent-v2");
  expect(readTrajectories(Buffer.from(stdout))).toMatchObject([
    { format: "mini-swe-agent-v2", steps: [{ text: "Hello" }] },
  ]);
});

it("exits with 2 for a truncated file, and says where it ends", async () => {
  expect(await run(FILE.slice(0, 40))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("t.json: The file is cut off: it ends at line 1, column 41"),
  });
});
