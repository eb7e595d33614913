import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { errorMessage, Problem } from "@/lib/support/errors";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EISDIR: "it is a folder",
  ENOTDIR: "a file is where a folder should be",
  EEXIST: "a file is in the way",
  EACCES: "permission is denied",
  ENOSPC: "the disk is full",
};

function describeFileError(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? errorMessage(error);
}

export const unreadable =
  (file: string) =>
  (error: unknown): never => {
    throw new Problem("invalid_input", `Cannot read ${file}: ${describeFileError(error)}.`);
  };

export const unwritable =
  (file: string) =>
  (error: unknown): never => {
    throw new Problem("invalid_input", `Cannot write ${file}: ${describeFileError(error)}.`);
  };

/** A file's bytes, or standard input's for `-`. */
export function readInput(file: string): Promise<Buffer> {
  return (file === "-" ? buffer(process.stdin) : readFile(file)).catch(unreadable(file));
}
