import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import type { SuiteSource } from "@/lib/benchmarks/benchmark";
import { safeFilename } from "@/lib/input/upload";
import { errorMessage, Problem } from "@/lib/support/errors";
import { kindAt } from "@/lib/support/file-tree";
import { describeNetworkError, withoutLogins } from "@/lib/support/network";
import { unpackTrusted, unwrapFolder } from "@/lib/support/tar";
import { readSuiteUpload, uploadIdIn } from "./uploads";

// Brings what an add names onto this machine.

const GIT_URL = /^(?:(?:https?|ssh|git|file):\/\/|[\w.-]+@[\w.-]+:)/;
const ARCHIVE = /\.(?:tar(?:\.\w+)?|tgz|tbz2?|txz|zip)$/i;
const MEGABYTE = 1e6;

const CLONE_FAULTS: [said: RegExp, words: string][] = [
  [/could not resolve host|unable to look up/i, "Its host's name was not found."],
  [/connection refused|(failed|unable) to connect|timed out/i, "Nothing answers at that address."],
  [/could not read username|authentication failed|permission denied/i, "It does not exist, or it needs a login."],
  [/not found|not appear to be a git repo|not exported|could not read from remote/i, "There is no repository there."],
  [/dumb http/i, "Its server hands out only plain files, and git needs more. Upload an archive of it."],
  [/certificate/i, "Its host's certificate is not trusted here."],
];

type Watch = Pick<SuiteSource, "progress" | "signal">;

export interface Fetched {
  path: string;
  /** Changes when any file does, so that an add does not go on from cases that were read before that. */
  version: unknown;
}

/** The last part of a source, without the ending of an archive or a repository. */
export function sourceName(source: string): string {
  const name = path.basename(withoutLogins(source).replace(/[?#].*|^[\w.@-]+:/g, ""));
  return ARCHIVE.test(name) ? name.replace(ARCHIVE, "") : path.parse(name).name;
}

/** An upload, a download or a clone goes into `folder`. Anything else is left where it is. */
export async function fetchSource(source: string, folder: string, watch: Watch): Promise<Fetched> {
  if (existsSync(source)) return { path: path.resolve(source), version: await listVersions(source) };
  const uploadId = uploadIdIn(source);
  if (!uploadId && !GIT_URL.test(source)) return { path: source, version: [] };

  await mkdir(folder, { recursive: true });
  const url = URL.parse(source);
  if (uploadId) {
    const file = path.join(folder, safeFilename(source));
    watch.progress(`Fetching the upload ${path.basename(file)}`);
    await pipeline(readSuiteUpload(uploadId), createWriteStream(file), { signal: watch.signal });
    return { path: file, version: uploadId };
  }
  if (url?.protocol.startsWith("http") && ARCHIVE.test(url.pathname)) {
    return download(url, path.join(folder, safeFilename(url.pathname)), watch);
  }
  return clone(source, path.join(folder, safeFilename(sourceName(source))), watch);
}

/** Gives the folder that an archive holds, and any other path as it is. */
export async function unpackSource(file: string, folder: string, { progress, signal }: Watch): Promise<string> {
  if (!ARCHIVE.test(file) || (await kindAt(file)) !== "file") return file;
  progress(`Unpacking ${path.basename(file)}`);
  const target = path.join(folder, sourceName(file));
  await unpackTrusted(file, target, signal);
  return unwrapFolder(target);
}

async function listVersions(source: string): Promise<string[]> {
  const list = [source, "-name", ".git", "-prune", "-o", "-type", "f", "-printf", "%p %s %T@\\n"];
  const { stdout } = await promisify(execFile)("find", ["-H", ...list], { maxBuffer: Infinity }).catch(
    (error: { stdout: string }) => error,
  );
  return stdout.split("\n").sort();
}

async function clone(url: string, folder: string, { progress, signal }: Watch): Promise<Fetched> {
  const shown = withoutLogins(url);
  progress(`Cloning ${shown}`);
  const options = { signal, env: { ...process.env, GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" } };
  const git = (...args: string[]): Promise<{ stdout: string }> => promisify(execFile)("git", args, options);
  await git("clone", "--quiet", "--depth=1", "--", url, folder).catch((error: Error & { stderr?: string }) => {
    signal?.throwIfAborted();
    const said = withoutLogins(error.stderr?.trim() || errorMessage(error));
    const cause = CLONE_FAULTS.find(([pattern]) => pattern.test(said))?.[1] ?? `Git says: ${said}`;
    throw new Problem("invalid_input", `${shown} could not be cloned. ${cause}`);
  });
  const head = await git("-C", folder, "rev-parse", "HEAD").catch(() => {
    throw new Problem("invalid_input", `${shown} has no commit on its default branch.`);
  });
  return { path: folder, version: head.stdout };
}

async function download(url: URL, file: string, { progress, signal }: Watch): Promise<Fetched> {
  const shown = url.origin + url.pathname;
  const failure = (cause: string): Problem => new Problem("unavailable", `${shown} could not be downloaded: ${cause}.`);
  if (url.username || url.password) throw failure("an archive's address cannot hold a login. Upload the file");
  const activity = `Downloading ${path.basename(file)}, in MB`;
  const hash = createHash("sha256");
  async function* counted(response: Response): AsyncGenerator<Uint8Array> {
    const total = Math.ceil(Number(response.headers.get("content-length")) / MEGABYTE) || undefined;
    let bytes = 0;
    for await (const chunk of (response.body as AsyncIterable<Uint8Array> | null) ?? []) {
      progress(activity, Math.floor((bytes += chunk.length) / MEGABYTE), total);
      hash.update(chunk);
      yield chunk;
    }
  }
  progress(activity);
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) throw failure(`its server answered ${response.status}`);
    await pipeline(counted(response), createWriteStream(file));
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof Problem ? error : failure(describeNetworkError(error));
  }
  return { path: file, version: hash.digest("hex") };
}
