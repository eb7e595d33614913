import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { hasRealInput } from "@/test/availability";
import { writeTree } from "./suite";

const GOPATH = "/usr/share/gocode";
const RAFT = `${GOPATH}/src/github.com/hashicorp/raft`;

export const RAFT_CASE = "raft-460-logcache-store-order";

export function hasDebianRaft() {
  return hasRealInput(
    "Debian's golang-go and golang-github-hashicorp-raft-dev",
    existsSync(RAFT) && existsSync("/usr/bin/go"),
  );
}

/** There may be no registry to pull Go from, so the image gets those parts of this machine's Go that raft needs. */
function packGo(tar) {
  const env = {
    PATH: "/usr/bin",
    GO111MODULE: "off",
    CGO_ENABLED: "0",
    GOPATH,
    GOCACHE: `${path.dirname(tar)}/../.go-cache`,
  };
  const go = (...args) => execFileSync("go", args, { cwd: RAFT, env }).toString().trim().split("\n");
  const [root, tools] = go("env", "GOROOT", "GOTOOLDIR");
  const packages = go("list", "-deps", "-test", "-f", "{{.Dir}}\n{{if .Standard}}{{.Target}}{{end}}", "./...");
  const files = [...new Set(packages)]
    .filter((entry) => entry && existsSync(entry) && !entry.startsWith(RAFT))
    .flatMap((entry) => (entry.endsWith(".a") ? entry : readdirSync(entry).map((name) => `${entry}/${name}`)))
    .filter((file) => /\.(go|s|h|a|bin)$/.test(file) && !file.endsWith("_test.go"));
  const programs = ["compile", "link", "asm", "buildid"].map((tool) => `${tools}/${tool}`);
  const input = [`${root}/bin/go`, `${root}/VERSION`, `${root}/pkg/include`, ...programs, ...files].join("\n");
  execFileSync("tar", ["--create", "--dereference", "--file", tar, "--files-from", "-"], { input, stdio: "pipe" });
  return root;
}

/** A suite with hashicorp/raft's bug 460, which Debian's release of it still has, and an oracle of our own. */
export function writeRaftSuite(root) {
  const entry = {
    ...{ case_id: RAFT_CASE, project: "raft", repo: RAFT, language: "Go", docker: { num_cpus: 10 } },
    ...{ surface_membership: "tier1", bug_family: "replication-consistency" },
  };
  writeTree(root, {
    "registry/case_registry.json": { version: "2.0.0", cases: [entry] },
    "docker/raft.Dockerfile": `FROM bug-bench/base-go
RUN mkdir -p /go/src/github.com/hashicorp && ln -s /workspace/src /go/src/github.com/hashicorp/raft
`,
  });
  const goRoot = packGo(path.join(root, "docker/go.tar"));
  cpSync(path.join(import.meta.dirname, "raft-case"), path.join(root, "cases", RAFT_CASE), { recursive: true });
  return writeTree(root, {
    "docker/base-go.Dockerfile": `FROM python:3.12-bookworm
ADD go.tar /
ENV PATH=${goRoot}/bin:/usr/local/bin:/usr/bin:/bin GO111MODULE=off CGO_ENABLED=0 GOPATH=/go:${GOPATH}
`,
  });
}
