import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Readable } from "node:stream";
import { afterAll } from "vitest";
import { ddbench } from "@/lib/benchmarks/ddbench";
import { sha256 } from "@/lib/digest";

export const STARTER = path.resolve(import.meta.dirname, "../../packs/ddbench-starter");

/** Gives a function that makes folders, which are deleted after the calling file. */
export function useFolders() {
  const parent = mkdtempSync(path.join(tmpdir(), "faultline-test-"));
  afterAll(() => rmSync(parent, { recursive: true, force: true }));
  return (files = {}) => writeTree(mkdtempSync(path.join(parent, "folder-")), files);
}

/** Objects are written as JSON, and null leaves a file out. */
export function writeTree(root, files) {
  for (const [name, content] of Object.entries(files)) {
    if (content === null) continue;
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    const isBytes = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(path.join(root, name), isBytes ? content : JSON.stringify(content));
  }
  return root;
}

export function git(cwd, ...args) {
  const settings = [
    "user.name=test",
    "user.email=test@example.org",
    "protocol.file.allow=always",
    "init.defaultBranch=main",
  ];
  return execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], { cwd, stdio: "pipe" })
    .toString()
    .trim();
}

export function commit(repository, files) {
  git(writeTree(repository, files), "init");
  git(repository, "add", "-A");
  git(repository, "commit", "-m", "Change");
  return git(repository, "rev-parse", "HEAD");
}

/** A patch that replaces a file's whole text. Null stands for no file. */
export function patchOf(name, before, after) {
  const [removed, added] = [before, after].map((text) => (text === null ? [] : text.split("\n")));
  const range = (lines) => (lines.length ? `1,${lines.length}` : "0,0");
  return [
    `diff --git a/${name} b/${name}`,
    ...(before === null ? ["new file mode 100644"] : after === null ? ["deleted file mode 100644"] : []),
    `--- ${before === null ? "/dev/null" : `a/${name}`}`,
    `+++ ${after === null ? "/dev/null" : `b/${name}`}`,
    `@@ -${range(removed)} +${range(added)} @@`,
    ...removed.map((line) => `-${line}`),
    ...added.map((line) => `+${line}`),
    "",
  ].join("\n");
}

export const TINY = "tiny-7-wrong-answer";

/** The tiny project is one shell script, `answer.sh`, whose exit code its oracle passes on. */
export const answering = (script) => patchOf("answer.sh", "exit 1", script);

export function tinyEntry(fields = {}) {
  const labels = { language: "Python", surface_membership: "tier3", bug_family: "race-condition" };
  return { case_id: TINY, project: "tiny", repo: "project", ...labels, ...fields };
}

export function tinyCase(id = TINY) {
  return {
    [`cases/${id}/symptom.md`]: "# The answer is wrong\n",
    [`cases/${id}/context/notes.md`]: "It always fails.\n",
    [`cases/${id}/reproduce.sh`]: 'cd "$BENCH_WORKDIR"\n./REBUILD.sh || exit 1\necho "secret words"\nbash answer.sh\n',
    [`cases-solution/${id}/gold.patch`]: answering("exit 0"),
  };
}

export function tinySuite(entry = {}, files = {}) {
  return {
    "registry/case_registry.json": { version: "2.0.0", cases: [tinyEntry(entry)] },
    "docker/tiny.Dockerfile": "FROM python:3.12-bookworm\n",
    "project/answer.sh": "exit 1\n",
    ...tinyCase(),
    ...files,
  };
}

const stored = new Map();

/** For tests that need no database. */
export const memoryBlobs = {
  async put(content) {
    const bytes = Buffer.isBuffer(content) ? content : readFileSync(content.file);
    stored.set(sha256(bytes), bytes);
    return sha256(bytes);
  },
  get: async (digest) => stored.get(digest),
  stream: (digest) => Readable.from([stored.get(digest)]),
};

export async function readCases(root) {
  const cases = [];
  for await (const found of ddbench.read({ path: root, blobs: memoryBlobs, scratch: tmpdir(), progress() {} }))
    cases.push(found);
  return cases;
}

/** Serves for staging and for scoring. */
export function contextOf(definition, host, overrides = {}) {
  if (definition.problem) throw new Error(definition.problem);
  return {
    ...{ case: definition, mode: "symptom", repeat: 1, seed: 0, options: {}, host, blobs: memoryBlobs },
    ...{ signal: new AbortController().signal, network: false, model: null, judge: null },
    withCpus: (wanted, work) => work(Math.min(wanted, host.cpus)),
    ...overrides,
  };
}

export function workOf(patch, overrides = {}) {
  return {
    patch: Buffer.from(patch),
    skipped: [],
    outside: [],
    task: null,
    exit: "submitted",
    reply: null,
    steps: [],
    ...overrides,
  };
}
