import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { packagePath } from "@/lib/paths";
import { createDatabase } from "@/test/database";
import { migrate } from "./migrate";

async function emptyDatabase() {
  const { url, drop } = await createDatabase();
  onTestFinished(drop);
  return url;
}

function folderOf(migrations) {
  const folder = mkdtempSync(path.join(os.tmpdir(), "faultline-migrations-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, sql] of Object.entries(migrations)) {
    mkdirSync(path.join(folder, name));
    writeFileSync(path.join(folder, name, "migration.sql"), sql);
  }
  return folder;
}

it("makes exactly the schema that Prisma describes, once, when three processes start together", async () => {
  const url = await emptyDatabase();
  const applied = await Promise.all([1, 2, 3].map(() => migrate(url)));
  expect(applied.filter((names) => names.length > 0)).toHaveLength(1);

  const env = { ...process.env, DATABASE_URL: url };
  const { status, stdout } = spawnSync(process.execPath, [packagePath("scripts/schema-diff.mjs")], {
    env,
    encoding: "utf8",
  });
  expect(status, stdout).toBe(0);
});

it("leaves nothing of a migration that fails", async () => {
  const url = await emptyDatabase();
  await expect(migrate(url, folderOf({ "1_a": "CREATE TABLE a (); SELECT 1/0" }))).rejects.toThrow("division by zero");
  expect(await migrate(url, folderOf({ "1_a": "CREATE TABLE a ()" }))).toEqual(["1_a"]);
});

it("refuses an edited migration, and a database from a newer version", async () => {
  const url = await emptyDatabase();
  await migrate(url, folderOf({ "1_a": "SELECT 1" }));
  await expect(migrate(url, folderOf({ "1_a": "SELECT 2" }))).rejects.toThrow("1_a was edited");
  await expect(migrate(url, folderOf({}))).rejects.toThrow("newer Faultline");
});
