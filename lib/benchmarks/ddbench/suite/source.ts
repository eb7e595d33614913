import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { SuiteSource } from "@/lib/benchmarks/benchmark";
import type { CaseSource, PackedRepository } from "@/lib/benchmarks/ddbench/spec";
import { messageOf, Problem } from "@/lib/errors";
import { packFolder } from "@/lib/tar";
import { textIfPresent } from "@/lib/benchmarks/ddbench/files";
import { kindAt } from "@/lib/file-tree";
import type { RegistryCase } from "./registry";

const REMOTE = /^(?!file:)(?:[a-z][a-z+]*:\/\/|[\w.-]+@[\w.-]+:)/i;

/** Compiled Python could give away the code as it was before bug.patch. */
export const isSourcePath = (file: string): boolean => !/(^|\/)(\.git|__pycache__)(\/|$)|\.pyc$/.test(file);

/** Null for a URL. */
export function localPathOf(root: string, repo: string): string | null {
  if (REMOTE.test(repo)) return null;
  return repo.startsWith("file:") ? fileURLToPath(repo) : path.resolve(root, repo);
}

async function git(repository: string, args: string[], input = ""): Promise<string> {
  const running = promisify(execFile)("git", ["-c", "safe.directory=*", "-C", repository, ...args], {
    maxBuffer: 256 * 1024 * 1024,
  });
  // Git may exit before it reads; its exit code then tells why.
  running.child.stdin?.on("error", () => {}).end(input);
  return (await running).stdout.trim();
}

async function isRepository(folder: string): Promise<boolean> {
  const has = async (name: string): Promise<boolean> => (await kindAt(path.join(folder, name))) !== null;
  return (await has(".git")) || ((await has("HEAD")) && (await has("objects")));
}

async function resolveCommit(repository: string, revision: string): Promise<string> {
  try {
    return await git(repository, ["rev-parse", "--verify", `${revision}^{commit}`]);
  } catch (error) {
    const cause = messageOf(error);
    const message = cause.includes("Needed a single revision")
      ? `The repository ${repository} has no commit ${revision}.`
      : `git cannot read ${repository}: ${cause}`;
    throw new Problem("invalid_input", message);
  }
}

/** Packs only the commit and its ancestors, so that the fix never leaves this machine. */
async function pack(repository: string, revision: string, at: string, suite: SuiteSource): Promise<PackedRepository> {
  const commit = await resolveCommit(repository, revision);
  const folder = await mkdtemp(path.join(suite.scratch, "pack-"));
  try {
    const base = path.resolve(folder, "objects");
    const hash = await git(repository, ["pack-objects", "--revs", "--quiet", "--threads=1", base], `${commit}\n`);
    const cutOff = await textIfPresent(
      path.resolve(repository, await git(repository, ["rev-parse", "--git-path", "shallow"])),
    );
    const roots = cutOff ? (await git(repository, ["rev-list", "--max-parents=0", commit])).split("\n") : [];
    const shallow = roots.filter((root) => cutOff?.includes(root));
    return { path: at, commit, shallow, pack: await suite.blobs.put({ file: `${base}-${hash}.pack` }) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Submodules that are not checked out here are left for the worker to fetch by their URL. */
async function packSubmodules(top: string, parent: PackedRepository, suite: SuiteSource): Promise<PackedRepository[]> {
  const listing = await git(path.join(top, parent.path), ["ls-tree", "-r", "-d", "-z", parent.commit]);
  const packed: PackedRepository[] = [];
  for (const line of listing.split("\0")) {
    const [, commit, name] = /^160000 commit (\w+)\t([^]+)$/.exec(line) ?? [];
    if (!commit || !name) continue;
    const at = path.posix.join(parent.path, name);
    if (!(await isRepository(path.join(top, at)))) continue;
    const submodule = await pack(path.join(top, at), commit, at, suite);
    packed.push(submodule, ...(await packSubmodules(top, submodule, suite)));
  }
  return packed;
}

/** A local project goes into the blob store, since a worker may be on another machine. */
export async function readSource(entry: RegistryCase, suite: SuiteSource): Promise<CaseSource> {
  const { repo, buggy_commit: revision } = entry;
  const local = localPathOf(suite.path, repo);
  if (local === null) {
    if (!revision) throw new Problem("invalid_input", "buggy_commit is missing, and a repo given by URL needs it.");
    return { kind: "remote", url: repo, revision };
  }
  if ((await kindAt(local)) !== "folder") throw new Problem("invalid_input", `repo: ${local} is not a folder.`);
  if (await isRepository(local)) {
    const root = await pack(local, revision ?? "HEAD", ".", suite);
    return { kind: "repository", root, submodules: entry.submodules ? await packSubmodules(local, root, suite) : [] };
  }
  if (revision) {
    throw new Problem("invalid_input", `buggy_commit is ${revision}, but ${local} is not a git repository.`);
  }
  return { kind: "folder", tar: await suite.blobs.put(await packFolder(local, isSourcePath)) };
}
