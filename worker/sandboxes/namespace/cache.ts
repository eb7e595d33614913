import fs from "node:fs/promises";
import path from "node:path";
import { bash, spawnLocal } from "@/worker/sandboxes/channel/pipe";
import { Shell } from "@/worker/sandboxes/channel/shell";

const NOBODY = 65534;
const ENV = {
  PATH: "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
  HOME: "/root",
  LANG: "C.UTF-8",
  // Only one user exists inside, so files cannot be given to another.
  TAR_OPTIONS: "--no-same-owner",
} as unknown as NodeJS.ProcessEnv;

// Node passes on high descriptors that the worker itself inherited.
const WITHOUT_INHERITED_FILES = bash(
  'for fd in /dev/fd/*; do fd=${fd##*/}; ((fd > 2)) && exec {fd}>&-; done; exec "$@"',
);

export const AS_NAMESPACE_ROOT = ["unshare", "--user", "--map-root-user"];

/**
 * The folder that holds `live` sandboxes, `prepared` snapshots and `tools`. Under a root worker they belong to nobody.
 * Processes start in it and use relative paths, since that user may be unable to reach it from /.
 */
export interface Cache {
  path(...parts: string[]): string;
  spawn(argv: string[]): ReturnType<typeof spawnLocal>;
  /** Runs on the host, and may read and delete the sandboxes' files whatever their modes. */
  shell: Shell;
}

export async function openCache(folder: string): Promise<Cache> {
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  await fs.mkdir(path.dirname(folder), { recursive: true });
  await fs.mkdir(folder, { recursive: true, mode: 0o700 });
  if (user.uid) await fs.chown(folder, user.uid, user.gid);
  const spawn: Cache["spawn"] = (argv) =>
    spawnLocal([...WITHOUT_INHERITED_FILES, ...argv], { cwd: folder, env: ENV, ...user });
  const shell = new Shell(async (argv) => spawn([...AS_NAMESPACE_ROOT, ...argv]));
  await shell.output("mkdir -p live prepared tools", `write to ${folder}`);
  return { path: (...parts) => path.join(folder, ...parts), spawn, shell };
}
