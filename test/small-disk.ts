import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { hasRealInput } from "./availability";

const IS_ROOT = process.getuid?.() === 0;
const UNSHARE = ["unshare", "--mount", ...(IS_ROOT ? [] : ["--map-current-user", "--keep-caps"])];
const AS_BEFORE = IS_ROOT ? [] : ["setpriv", "--inh-caps=-all", "--ambient-caps=-all"];

/** Goes before a command, which then alone sees a tmpfs at `folder`. `limits` are mount options, such as `size=8m`. */
export function withSmallDisk(folder: string, limits: string): string[] {
  mkdirSync(folder, { recursive: true });
  return [...UNSHARE, "sh", "-c", `mount -t tmpfs -o ${limits} none "$0" && exec "$@"`, folder, ...AS_BEFORE];
}

export function canMountSmallDisk(): boolean {
  const [program = "", ...args] = withSmallDisk(os.tmpdir(), "size=1m");
  return hasRealInput("a mount namespace", spawnSync(program, [...args, "true"]).status === 0);
}

/** The way into the tmpfs of a process that was started `withSmallDisk`. */
export function seenBy(pid: number | undefined, folder: string): string {
  return `/proc/${pid}/root${folder}`;
}

/** A tmpfs that lasts as long as the test. */
export async function mountSmallDisk(limits: string): Promise<string> {
  const [program = "", ...args] = withSmallDisk(os.tmpdir(), limits);
  const holder = spawn(program, [...args, "sh", "-c", "echo; read -r _"]);
  onTestFinished(() => void holder.stdin.end());
  await once(holder.stdout, "data");
  return seenBy(holder.pid, os.tmpdir());
}

/** Takes all that is left of a small disk, and returns what gives it back. */
export function useUp(what: "bytes" | "inodes", disk: string): () => void {
  const filler = path.join(disk, "filler");
  const free = (): void => rmSync(filler, { recursive: true });
  mkdirSync(filler);
  // Bounded, so that a mistaken path cannot fill a real disk.
  for (let index = 0; index < 4096; index++) {
    try {
      if (what === "bytes") appendFileSync(path.join(filler, "bytes"), Buffer.alloc(32 * 1024));
      else writeFileSync(path.join(filler, String(index)), "");
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOSPC") return free;
      throw error;
    }
  }
  free();
  throw new Error(`${disk} is not a small disk.`);
}
