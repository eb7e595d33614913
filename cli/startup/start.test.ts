import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import pg from "pg";
import { expect, it, onTestFinished, vi } from "vitest";
import { faultline } from "@/test/process";
import { freePort } from "./ports";
import { PrivatePostgres } from "./postgres";

function scratch() {
  const folder = mkdtempSync(path.join(os.tmpdir(), "faultline-start-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function query(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(sql).finally(() => client.end());
}

it("says in one line that the port is taken, before it starts anything", async () => {
  const server = net.createServer().listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const { port } = server.address();
  const folder = scratch();

  const { code, stderr } = await faultline(["start"], {
    PORT: String(port),
    FAULTLINE_DATA_DIR: folder,
    DATABASE_URL: undefined,
  });

  expect([code, stderr]).toEqual([2, expect.stringMatching(new RegExp(`^faultline: Port ${port} .* in use\\..*\n$`))]);
  expect(existsSync(path.join(folder, "postgres"))).toBe(false);
});

it("says in one line that the database cannot be reached, without its password", async () => {
  const DATABASE_URL = `postgres://me:hunter2@127.0.0.1:${await freePort()}/faultline`;
  const { code, stderr } = await faultline(["start"], {
    PORT: String(await freePort()),
    FAULTLINE_DATA_DIR: scratch(),
    DATABASE_URL,
  });

  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/^faultline: Cannot reach the database at 127\.0\.0\.1:.*\n$/),
  ]);
  expect(stderr).not.toContain("hunter2");
});

it("keeps a private Postgres's rows across restarts, also below a folder that others cannot enter", async () => {
  const folder = path.join(scratch(), "data");
  const postgres = new PrivatePostgres(folder);
  onTestFinished(() => postgres.stop());
  const { url } = await postgres.start();
  await query(url, "CREATE TABLE kept AS SELECT 'é' AS value");
  expect(await new PrivatePostgres(folder).start()).toEqual({ url, startedNow: false });
  await expect(query(url.replace(/:\w+@/, ":wrong@"), "SELECT 1")).rejects.toThrow("password authentication failed");

  await postgres.stop();
  const again = await new PrivatePostgres(folder).start();

  expect((await query(again.url, "SELECT value, length(value) FROM kept")).rows).toEqual([{ value: "é", length: 1 }]);
  vi.stubEnv("PG_BIN", folder);
  onTestFinished(() => vi.unstubAllEnvs());
  const major = readFileSync(path.join(folder, "postgres/data/PG_VERSION"), "utf8").trim();
  expect(() => new PrivatePostgres(folder)).toThrow(`does not hold Postgres ${major}`);
});
