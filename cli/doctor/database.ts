import pg from "pg";
import { openDatabase, othersAreConnected } from "@/cli/startup/database";
import { ok, type Result, warn } from "./result";

export async function checkDatabase(): Promise<Result> {
  const isShared = Boolean(process.env.DATABASE_URL?.trim());
  const { url, postgres, startedNow } = await openDatabase({ migrate: false });
  try {
    const version = await serverVersion(url);
    const { host, pathname } = new URL(url);
    if (!isShared) return ok(`Postgres ${version}, in the data folder`);
    const detail = `Postgres ${version} at ${host}${pathname}`;
    if (process.env.FAULTLINE_SECRET?.trim()) return ok(detail);
    return warn(`${detail}. Set FAULTLINE_SECRET before you add a worker with another data folder.`);
  } finally {
    if (startedNow && !(await othersAreConnected(url))) await postgres?.stop();
  }
}

async function serverVersion(url: string): Promise<string | undefined> {
  const client = new pg.Client(url);
  await client.connect();
  const { rows } = await client.query<{ server_version: string }>("SHOW server_version").finally(() => client.end());
  return rows[0]?.server_version.split(" ")[0];
}
