import type { StatsFs } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";

const MIB = 2 ** 20;
const FEW_BYTES = 64 * MIB;
const FEW_INODES = 1000;
/** A small disk is not full for being small. One that counts no inodes, as btrfs does, is never short of them. */
const SMALL_SHARE = 0.05;

/** What the disk under `folder` has next to none of, as a sentence. Null if it has room, or does not tell. */
export async function diskShortage(folder: string): Promise<string | null> {
  const disk = await statsOf(folder);
  if (!disk) return null;
  const freeBytes = disk.bavail * disk.bsize;
  if (isScarce(freeBytes, disk.blocks * disk.bsize, FEW_BYTES)) {
    return `The disk that holds ${folder} is full: ${Math.floor(freeBytes / MIB)} MB free.`;
  }
  if (isScarce(disk.ffree, disk.files, FEW_INODES)) {
    return `The disk that holds ${folder} is out of inodes: ${disk.ffree} free.`;
  }
  return null;
}

function isScarce(free: number, total: number, few: number): boolean {
  return free < Math.min(few, total * SMALL_SHARE);
}

/** A full disk may be the very reason that the folder was never made. */
async function statsOf(folder: string): Promise<StatsFs | null> {
  try {
    return await fs.statfs(folder);
  } catch (error) {
    const parent = path.dirname(folder);
    return (error as NodeJS.ErrnoException).code === "ENOENT" && parent !== folder ? statsOf(parent) : null;
  }
}
