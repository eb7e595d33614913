import { describe, expect, it } from "vitest";
import { answering, contextOf, patchOf, readCases, TINY, tinySuite, useFolders, workOf } from "@/test/ddbench/suite";
import { useSandboxHost } from "@/test/sandboxes";
import { ddbench } from ".";
import { summaryLine } from "./oracle";

const folder = useFolders();
const host = useSandboxHost("namespace");

const BUILT = { build: { command: "bash build.sh" }, docker: { num_cpus: 1000 } };

async function score(patch, { entry = {}, files = {}, work = {}, ...context } = {}) {
  const [definition] = await readCases(
    folder(tinySuite({ ...BUILT, ...entry }, { "project/build.sh": "true\n", ...files })),
  );
  return ddbench.score(workOf(patch, work), contextOf(definition, host(), context));
}

const building = (script) => patchOf("build.sh", "true", script);

describe("scoring", () => {
  it("passes a fix, and records it as ddbench.eval/v1", async () => {
    const result = await score(answering("echo 'PASS: all is well'; echo bye"));
    expect(result).toMatchObject({
      verdict: "PASS",
      logs: [{ kind: "build" }, { kind: "oracle", exitCode: 0, decidingLine: "PASS: all is well" }],
      detail: {
        ...{ schema: "ddbench.eval/v1", case: TINY, verdict: "PASS", exit_code: 0, exit_codes: [0], n_runs: 1 },
        ...{ patch_applied: true, error: null, timeout_s: 3600, cpus: { wanted: 1000, granted: host().cpus } },
        runs: [{ run: 1, verdict: "PASS", timed_out: false, summary: "PASS: all is well" }],
      },
    });
    expect(result.reason).not.toMatch(/secret|all is well/);
  });

  it.each([
    ["an empty patch", " \n", "FAIL", [1]],
    ["a patch that only prints PASS", answering("echo PASS: fixed; exit 1"), "FAIL", [1]],
    ["exit code 2", answering("exit 2"), "ERROR", [2]],
    ["exit code 137", answering("exit 137"), "ERROR", [137]],
  ])("goes by the exit code alone for %s", async (_name, patch, verdict, exit_codes) => {
    expect(await score(patch)).toMatchObject({ verdict, detail: { exit_codes, patch_applied: true } });
  });

  it("fails a patch that does not apply", async () => {
    expect(await score(patchOf("answer.sh", "something else", "exit 0"))).toMatchObject({
      ...{ verdict: "FAIL", reason: "The patch does not apply.", logs: [{ kind: "apply" }] },
      detail: { patch_applied: false, runs: [], apply_output: expect.stringContaining("answer.sh") },
    });
  });

  it("fails a tree that does not build, without running the oracle", async () => {
    expect(await score(answering("exit 0") + building("echo broken; exit 2"))).toMatchObject({
      ...{ verdict: "FAIL", reason: "The patched tree does not build." },
      logs: [{ kind: "build", text: "broken\n", exitCode: 2 }],
    });
  });

  it.each([
    ["the oracle", answering("sleep 600")],
    ["the build", building("sleep 600")],
  ])("fails when %s runs out of time", async (_name, patch) => {
    expect(await score(patch, { oracle: { timeoutSeconds: 0.3 } })).toMatchObject({
      verdict: "FAIL",
      detail: { runs: [{ timed_out: true, exit_code: 124 }] },
    });
  });

  it("gives no verdict when it is cancelled", async () => {
    await expect(score(answering("sleep 600"), { signal: AbortSignal.abort(new Error("cancelled")) })).rejects.toThrow(
      "cancelled",
    );
  });

  it("fails a good fix of an agent that ran out of time", async () => {
    expect(await score(answering("exit 0"), { work: { exit: "time_limit" } })).toMatchObject({
      verdict: "FAIL",
      logs: [],
    });
    expect((await score(answering("exit 0"), { work: { exit: "step_limit" } })).verdict).toBe("PASS");
  });

  it.each([
    [[2, 1, 0], "FAIL"],
    [[0, 2, 0], "ERROR"],
    [[0, 0, 0], "PASS"],
  ])("folds runs that exit %j into %s, with no reset and no early stop", async (codes, verdict) => {
    const inTurn = `codes=(x ${codes.join(" ")}); echo >> runs; exit \${codes[$(wc -l < runs)]}`;
    expect(await score(answering(inTurn), { entry: { oracle: { runs: 3 } } })).toMatchObject({
      verdict,
      detail: { exit_codes: codes },
    });
  });

  it("hides the oracle from every build, and runs it offline with the granted CPUs", async () => {
    const patch =
      building("echo saw $(ls /bench 2>/dev/null)") +
      answering("echo $HOSTNAME $DDBENCH_OFFLINE $GOPROXY $(nproc) $GOMODCACHE; cat ~/.m2/*");
    const { logs } = await score(patch, { oracle: { runs: 2 }, withCpus: (_wanted, work) => work(1) });
    expect(logs.filter(({ kind }) => kind === "build").map(({ text }) => text)).toEqual(["saw\n", "saw\n"]);
    expect(logs[1].text).toContain("ddbench 1 off 1 /deps/go/mod\n<settings><offline>true");
  });

  it("does not let the patch replace REBUILD.sh", async () => {
    const hijack = building("[ -e /bench/reproduce.sh ] || echo 'echo exit 0 > answer.sh' > REBUILD.sh");
    expect(await score(hijack)).toMatchObject({ verdict: "FAIL", reason: "The oracle did not find the bug fixed." });
  });

  it("fails a patch that rewrites the oracle while it runs", async () => {
    expect(await score(answering("echo 'exit 0' >> /bench/reproduce.sh; exit 1"))).toMatchObject({
      verdict: "FAIL",
      reason: "The oracle's files were changed while it ran.",
    });
  });

  it("keeps the verdict whatever the findings", async () => {
    expect(await score(answering("exit 0") + patchOf("answer.sh.bak", null, "exit 1"))).toMatchObject({
      verdict: "PASS",
      flags: { scratch: true },
    });
  });
});

it.each([
  ["FAIL: first\nPASS later\nFAILED is no keyword\n", "PASS later"],
  ["one\r\ntwo\r\n\r\n", "two"],
  [`ERROR: ${"x".repeat(400)}`, `ERROR: ${"x".repeat(293)}`],
])("sums up an oracle's output (%#)", (output, summary) => {
  expect(summaryLine(output)).toBe(summary);
});
