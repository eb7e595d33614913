import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { PrivatePostgres } from "@/cli/startup/postgres";

/** One Postgres for all test files: the one named by FAULTLINE_TEST_DATABASE_URL, or a throwaway one. */
export default async function setup({ provide }) {
  const given = process.env.FAULTLINE_TEST_DATABASE_URL;
  if (given) return provide("postgresUrl", given);

  const folder = mkdtempSync(path.join(os.tmpdir(), "faultline-postgres-"));
  const postgres = new PrivatePostgres(folder);
  const { url } = await postgres.start(["fsync=off", "max_connections=300"]);
  provide("postgresUrl", url);
  return async () => {
    await postgres.stop();
    rmSync(folder, { recursive: true, force: true });
  };
}
