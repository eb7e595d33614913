import { expect, it } from "vitest";
import { ddbench } from "@/lib/benchmarks/ddbench";
import { db } from "@/lib/db/client";
import { addSuite } from "@/lib/suites/add";
import { oracleHealthOf, oracleStatusOf } from "@/lib/suites/oracle-health";
import { patchOf, TINY, tinySuite, useFolders } from "@/test/ddbench/suite";
import { useInstance } from "@/test/pipeline";
import { useSandboxHost } from "@/test/sandboxes";
import { validateCase } from "./validate";

useInstance();
const folder = useFolders();
const host = useSandboxHost("namespace");
const ORACLE = `cases/${TINY}/reproduce.sh`;
const GOLD = `cases-solution/${TINY}/gold.patch`;

async function add(id, files = {}, entry = {}) {
  await addSuite({ id, path: folder(tinySuite(entry, files)) });
  return db.case.findFirstOrThrow({ where: { suiteId: id } });
}

it("stores a sound oracle's health, which goes stale when the oracle changes", async () => {
  const row = await add("sound");
  expect(await oracleHealthOf(row)).toBeNull();
  await validateCase(host(), ddbench, row.id, { runs: 2 });
  expect(await oracleHealthOf(row)).toMatchObject({
    ...{ status: "SOUND", current: true, unfixed: ["FAIL", "FAIL"], fixed: ["PASS", "PASS"] },
    unfixedLog: "secret words\n",
  });
  expect(await oracleHealthOf(await add("sound", { [ORACLE]: "exit 1" }))).toMatchObject({
    status: "SOUND",
    current: false,
  });
});

it.each([
  ["passes-the-bug", { [ORACLE]: "exit 0" }, {}, { status: "UNSOUND" }],
  ["no-gold", { [GOLD]: null }, {}, { status: "NO-GOLD" }],
  [
    "bad-gold",
    { [GOLD]: patchOf("answer.sh", "x", "y") },
    {},
    { status: "ERROR", problem: "The reference patch does not apply." },
  ],
  [
    "bad-build",
    {},
    { build: { command: "false" } },
    { status: "ERROR", problem: expect.stringContaining("The build failed") },
  ],
])("finds out about %s", async (id, files, entry, expected) => {
  const row = await add(id, files, entry);
  expect(await validateCase(host(), ddbench, row.id, { runs: 1 })).toMatchObject(expected);
  expect(await oracleHealthOf(row)).toMatchObject(expected);
});

it.each([
  [["FAIL", "PASS"], ["PASS", "PASS"], "FLAKY"],
  [["FAIL", "FAIL"], ["FAIL", "PASS"], "FLAKY"],
  [["FAIL", "PASS"], ["FAIL", "FAIL"], "UNSOUND"],
  [["FAIL", "ERROR"], null, "ERROR"],
  [["FAIL", "FAIL"], ["PASS", "ERROR"], "ERROR"],
])("calls unfixed %j and fixed %j %s", (unfixed, fixed, status) => {
  expect(oracleStatusOf({ runs: 2, unfixed, fixed })).toBe(status);
});
