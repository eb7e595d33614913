import { readFileSync } from "node:fs";
import path from "node:path";
import { beforeAll, expect, it } from "vitest";
import { addSuite } from "@/lib/suites/add";
import { answering, TINY, tinyCase, tinyEntry, tinySuite, useFolders } from "@/test/ddbench/suite";
import { useInstance } from "@/test/pipeline";
import { faultline } from "@/test/process";

useInstance();
const folder = useFolders();
const cwd = folder({ "good.diff": answering("exit 0"), "bad.diff": answering("exit 1 # still") });
const run = (...args) => faultline(args, { FAULTLINE_SANDBOX: "namespace" }, { cwd });

beforeAll(() => {
  const registry = { version: "2.0.0", cases: [tinyEntry(), tinyEntry({ case_id: "lax" })] };
  const files = { "registry/case_registry.json": registry, ...tinyCase("lax"), "cases/lax/reproduce.sh": "exit 0" };
  return addSuite({ id: "tiny", path: folder(tinySuite({}, files)) });
});

it("prints ddbench.eval/v1, and exits with the verdict", async () => {
  const good = await run("score", "tiny", TINY, "--patch", "good.diff", "--runs", "2", "--log-dir", "logs");
  expect(good.code, good.stderr).toBe(0);
  expect(JSON.parse(good.stdout)).toMatchObject({
    schema: "ddbench.eval/v1",
    verdict: "PASS",
    exit_codes: [0, 0],
    runs: [{ log: "logs/oracle-1.log" }, { log: "logs/oracle-2.log" }],
    patch_file: "good.diff",
  });
  expect(readFileSync(path.join(cwd, "logs/oracle-2.log"), "utf8")).toBe("secret words\n");
  expect((await run("score", "tiny", TINY, "--patch", "bad.diff")).code).toBe(1);
});

it("exits 2 for a misspelt case, and suggests the right one", async () => {
  const result = await run("score", "tiny", "tiny-7-wrong-answre", "--patch", "good.diff");
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(`Did you mean "${TINY}"?`) });
});

it("validates every case, and exits 1 if one is not sound", async () => {
  const { code, stdout } = await run("suite", "validate", "tiny", "--runs", "1", "--json");
  expect(JSON.parse(stdout).cases).toMatchObject([
    { case: TINY, status: "SOUND" },
    { case: "lax", status: "UNSOUND" },
  ]);
  expect(code).toBe(1);
});
