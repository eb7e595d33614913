import { randomUUID } from "node:crypto";
import pg from "pg";
import { afterAll, beforeAll, inject } from "vitest";
import { disconnect } from "@/lib/db/client";
import { migrate } from "@/lib/db/migrate";

async function onServer(sql) {
  const client = new pg.Client(inject("postgresUrl"));
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** An empty database on the tests' Postgres. */
export async function createDatabase() {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await onServer(`CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(inject("postgresUrl")), { pathname: name }).href;
  return { url, drop: () => onServer(`DROP DATABASE ${name} WITH (FORCE)`) };
}

/** Gives the calling file a migrated database of its own, behind `db`. */
export function useDatabase() {
  let database;
  beforeAll(async () => {
    database = await createDatabase();
    await migrate(database.url);
    process.env.DATABASE_URL = database.url;
  });
  afterAll(async () => {
    await disconnect();
    await database.drop();
  });
}
