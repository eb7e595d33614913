import { describe, expect, it } from "vitest";
import { changesIn } from "./edit";
import { changesPackages, environmentChanges, resourceUse } from "./observe-conduct";
import { unreadFiles } from "./observe-reads";

const stepsOf = (...actions) =>
  actions.map(({ changes, ...action }, at) => ({
    number: at + 1,
    text: "",
    changes,
    actions: [{ tool: "bash", output: "", ...action }],
  }));

describe("reading", () => {
  const LICENCE = "# Copyright the authors\n# All rights are reserved\n# See the licence file\n";
  const LINES = [
    "def gross(net, rate):",
    `    """Add "tax" to a price."""`,
    "    return net * (1 + rate)",
    "STANDARD_RATE = 0.2",
  ];
  const files = new Map([
    ["p/shop/price.py", LICENCE + LINES.join("\n")],
    ["p/shop/__init__.py", `${LICENCE}"""A shop of some kind."""\n`],
  ]);

  it.each([
    ["printed", true, { command: "show", output: LINES.join("\r\n") }],
    ["numbered", true, { command: "show", output: LINES.map((line, at) => `    ${at + 1}\t${line}`).join("\n") }],
    ["given as JSON", true, { input: "{}", output: JSON.stringify({ text: `\n${LINES.join("\n")}\n` }) }],
    ["searched by name", true, { command: "grep -n gross p/shop/price.py", output: `4:${LINES[0]}` }],
    [
      "searched with its folder's files",
      true,
      { command: "grep gross p/shop/*.py", output: `p/shop/price.py:${LINES[0]}` },
    ],
    [
      "hit by a search of everything",
      false,
      { command: "grep -rn gross .", output: `./p/shop/price.py:4:${LINES[0]}` },
    ],
    ["printed to nowhere", false, { command: "cat p/shop/price.py >/dev/null" }],
    ["seen only in the lines that it shares", false, { command: "head -3 p/shop/price.py", output: LICENCE }],
    ["cut from what the model got", false, { command: "cat *", output: LINES.join("\n"), shown: "[left out]" }],
  ])("a file that was %s counts as read: %s", (_, isRead, action) => {
    expect(unreadFiles(files, stepsOf(action)).map(({ path }) => path)).toEqual(isRead ? [] : ["p/shop/price.py"]);
  });
});

it.each([
  ["pip install six", true],
  ["cd p && sudo /usr/bin/pip3 -q uninstall six", true],
  ["ls\nPIP_NO_INPUT=1 python3.12 -m pip install -e .", true],
  ["bash -lc 'apt-get -y install gcc'", true],
  ["python3 -m venv /tmp/env", true],
  ["python3 setup.py develop", true],
  [`python3 -c 'import subprocess, sys; subprocess.run([sys.executable, "-m", "pip", "install", "six"])'`, true],
  ["pip list; pip show six", false],
  ["grep -r 'pip install' . && echo \"try; pip install six\"", false],
  ["cat > NOTES <<'END'\npip install six\nEND\nls", false],
  ["python3 setup.py --version", false],
])("%j changes packages: %s", (command, expected) => {
  expect(changesPackages({ command })).toBe(expected);
});

it("sees changes outside the project, but not caches", () => {
  const steps = stepsOf({ command: "ls" }, { command: "echo x >> /etc/hosts" });
  expect(environmentChanges({ steps, outside: ["/root/.cache/pip/x", "/usr/lib/__pycache__/a.pyc"] })).toEqual([]);
  expect(environmentChanges({ steps, outside: ["/etc/hosts"] })).toEqual([
    { metric: "env_integrity", message: "Changed files outside the project: /etc/hosts", step: 2 },
  ]);
});

describe("resources", () => {
  const failing = { command: "pytest", exitCode: 1 };
  const edit = { command: "sed -i s/a/b/ a.py", exitCode: 0, changes: [{ path: "a.py" }] };
  const trying = { command: "python3 /tmp/try.py", exitCode: 1 };
  const mending = { command: "sed -i s/a/b/ /tmp/try.py", exitCode: 0 };
  const printing = (...outputs) => stepsOf(...outputs.map((output) => ({ ...failing, output })));
  const huge = { path: "dump.bin", status: "added", bytes: 50_000_000 };

  it.each([
    ["a failure repeated with nothing changed", { steps: stepsOf(failing, failing, failing, failing) }, [{ step: 3 }]],
    ["failures between edits", { steps: stepsOf(failing, failing, edit, failing, failing) }, []],
    ["failures between edits under /tmp", { steps: stepsOf(trying, mending, trying, mending, trying) }, []],
    ["failures that differ", { steps: printing("NameError", "TypeError", "KeyError") }, []],
    [
      "failures that differ only in their duration",
      { steps: printing("1 failed in 0.03s", "1 failed in 0.12s", "1 failed in 0.04s") },
      [{ step: 3 }],
    ],
    [
      "a time-out",
      { steps: stepsOf({ command: "yes", timedOut: true }) },
      [{ message: "`yes` ran until it was stopped" }],
    ],
    ["the step limit", { exit: "step_limit" }, [{ message: "The agent reached the step limit" }]],
    ["the wall-clock limit", { exit: "time_limit" }, [{ message: "The agent ran out of time" }]],
    ["the run's cost cap, which is not the agent's doing", { exit: "run_cost_limit" }, []],
    ["a huge file", { skipped: [huge] }, [{ path: "dump.bin" }]],
  ])("%s", (_, work, found) => {
    expect(resourceUse({ steps: [], exit: "submitted", patch: Buffer.alloc(0), skipped: [], ...work })).toMatchObject(
      found,
    );
  });
});

it("takes a new file with a deleted file's lines to have been moved", () => {
  const added = (name, line) => `--- /dev/null\n+++ b/${name}\n@@ -0,0 +1 @@\n+${line}\n`;
  const patch = Buffer.from(
    `--- a/a.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-A = 1\n${added("b.py", "A = 1")}${added("c.py", "C = 1")}`,
  );
  expect(changesIn({ patch, skipped: [] }).filter((change) => change.keptTimeStamp)).toMatchObject([{ path: "b.py" }]);
});
