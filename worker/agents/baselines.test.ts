import { describe, expect, it } from "vitest";
import { runAgent } from "@/test/agents";
import { outputOf, sandboxKinds, startSandbox, useSandboxHost } from "@/test/sandboxes";

const baseline = { steps: [{ text: "Writing.", command: "echo fixed > a.txt" }], reply: "Fixed." };

describe.each(sandboxKinds.slice(0, 1))("baselines in the %s sandbox", (kind) => {
  const host = useSandboxHost(kind);

  it.each([
    ["reference", "a.txt\n"],
    ["demo", "a.txt\n"],
    ["no-op", ""],
  ])("%s calls no model", async (agent, files) => {
    const sandbox = await startSandbox(host());
    const { outcome, requests } = await runAgent(sandbox, { kind: agent }, [], { baseline });
    expect([outcome.exit, requests, await outputOf(sandbox, "ls")]).toEqual(["submitted", [], files]);
  });

  it("makes a case without a solution an error, not a failure", async () => {
    await expect(runAgent(await startSandbox(host()), { kind: "reference" }, [])).rejects.toThrow("no script");
  });
});
