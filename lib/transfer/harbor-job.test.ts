import { beforeAll, beforeEach, expect, it } from "vitest";
import { OPERATOR } from "@/lib/accounts/viewer";
import { db } from "@/lib/storage/client";
import { packFiles } from "@/lib/support/tar";
import { patchOf } from "@/test/ddbench/tiny-suite";
import { addInstantSuite } from "@/test/instant-suite";
import { finished, useWorker } from "@/test/pipeline";
import { importUpload } from "./import";

useWorker();
beforeAll(() => addInstantSuite("instant", 1));
beforeEach(() => db.run.deleteMany());

const FIX = patchOf("state.txt", "broken", "fixed");

const atif = (...commands) => ({
  schema_version: "ATIF-v1.8",
  agent: { name: "terminus-2", version: "2" },
  steps: commands.map((command) => ({
    ...{ source: "agent", message: "" },
    tool_calls: [{ tool_call_id: "c", function_name: "bash", arguments: { command } }],
  })),
});

/** The files of a trial. They start in the order of their numbers. */
function trial(number, { reward, exception, patch = FIX, files = {}, ...fields }) {
  const name = `trial__${100 - number}`;
  const result = {
    ...{
      task_name: "faultline/instant-0-state--context",
      trial_name: name,
      started_at: `2026-01-01T00:00:${10 + number}Z`,
    },
    agent_info: { name: "terminus-2", version: "2.0.0", model_info: { name: "some-model", provider: "openai" } },
    verifier: { started_at: "2026-01-01T00:01:00Z" },
    verifier_result: reward === undefined ? null : { rewards: { reward } },
    exception_info: exception && { exception_type: exception, exception_message: "It broke." },
    ...fields,
  };
  const all = { "config.json": { trial_name: name }, "result.json": result, ...files };
  return Object.entries({ "artifacts/logs/artifacts/patch.diff": patch, ...all }).flatMap(([file, content]) =>
    content === null
      ? []
      : { path: `job/${name}/${file}`, content: typeof content === "string" ? content : JSON.stringify(content) },
  );
}

async function upload(trials, options = {}) {
  const summary = { path: "job/result.json", content: '{"n_total_trials":1,"trial_results":[{"trial_name":"x"}]}' };
  const body = [await packFiles([summary, ...trials.flat()])];
  return importUpload({ body, filename: "job.tar" }, { actor: OPERATOR, ...options });
}

it("reads a job as one run, with its verdicts, spend and steps", async () => {
  const { runs, warnings } = await upload([
    trial(1, {
      reward: 1,
      agent_result: { n_input_tokens: 900, n_cache_tokens: 400, n_output_tokens: 50, cost_usd: 0.25 },
      files: {
        "agent/trajectory.json": atif("ls", "cat state.txt"),
        "agent/trajectory.cont-1.json": atif("echo fixed > state.txt"),
        "verifier/reason.txt": "The oracle found the bug fixed.\n",
        "verifier/test-stdout.txt": "PASS: it is fixed\n",
        // An agent can write here.
        "agent/forged/result.json": { trial_name: "forged" },
      },
    }),
    trial(2, { reward: 0, patch: "", files: { "agent/trajectory.json": '{"steps": [' } }),
    trial(3, { files: { "result.json": null } }),
    trial(4, { reward: 1, task_name: "harbor/hello-world" }),
  ]);
  const run = await db.run.findUniqueOrThrow({ where: { id: runs[0].id }, include: { entry: true } });
  expect(runs).toHaveLength(1);
  expect(run.entry).toMatchObject({
    ...{ model: "some-model", agent: "terminus-2", agentVersion: "2.0.0" },
    ...{ variant: "under Harbor", provenance: "imported", baseline: false },
  });
  expect(await db.trial.findMany({ orderBy: { repeat: "asc" } })).toMatchObject([
    {
      ...{ mode: "context", verdict: "PASS", reason: "The oracle found the bug fixed.", steps: 3 },
      ...{ costUsd: 0.25, inputTokens: 900, cachedTokens: 400, outputTokens: 50 },
    },
    { repeat: 2, verdict: "FAIL", costUsd: null, steps: 0 },
  ]);
  expect((await db.step.findMany({ orderBy: { number: "asc" } })).map(({ number }) => number)).toEqual([1, 2, 3]);
  expect(await db.scoringLog.findMany()).toMatchObject([
    { kind: "oracle", text: "PASS: it is fixed\n", decidingLine: "PASS: it is fixed" },
  ]);
  expect(warnings).toEqual([
    "Left out 1 trial that Harbor had not finished.",
    expect.stringMatching(/^trial__98\/agent\/trajectory.json was left out. The file is cut off/),
    'Left out the trials of 1 other task, such as "harbor/hello-world".',
  ]);
});

it("blames an exception on the agent only where it is the agent's, and rescores what the agent finished", async () => {
  const trials = [
    trial(1, { reward: 1, patch: "" }),
    trial(2, { reward: 1, exception: "AgentTimeoutError" }),
    trial(3, { reward: 1, exception: "NonZeroAgentExitCodeError" }),
    trial(4, { reward: 0, exception: "ApiRateLimitError", patch: "" }),
    trial(5, { exception: "EnvironmentStartTimeoutError", verifier: null, patch: null }),
    trial(6, { exception: "VerifierTimeoutError" }),
    trial(7, { reward: 0.5 }),
    trial(8, { exception: "NonZeroAgentExitCodeError", agent_execution: null, verifier: null, patch: "" }),
    trial(9, { reward: 0, exception: "NonZeroAgentExitCodeError", agent_result: { n_output_tokens: 0 }, patch: "" }),
    trial(10, { exception: "ApiRateLimitError" }),
  ];
  async function verdicts(options) {
    const { trials: listed } = await finished((await upload(trials, options)).runs[0].id);
    return listed.map(({ verdict }) => verdict).join(" ");
  }
  expect(await verdicts({})).toBe("PASS FAIL PASS ERROR ERROR ERROR ERROR ERROR ERROR ERROR");
  expect(await verdicts({ rescore: true })).toBe("FAIL FAIL PASS ERROR ERROR PASS PASS ERROR ERROR ERROR");
  expect(await db.attempt.findFirst({ where: { trial: { repeat: 4 } } })).toMatchObject({
    exit: "error",
    exitDetail: "ApiRateLimitError: It broke.",
  });
});

it("takes a job on other tasks for its trajectories, and says so if it has none", async () => {
  const other = { reward: 1, task_name: "harbor/hello-world" };
  const imported = await upload([trial(1, { ...other, files: { "agent/trajectory.json": atif("ls") } })]);
  expect([imported.runs.length, imported.trajectories.length]).toEqual([0, 1]);
  await expect(upload([trial(1, other)])).rejects.toThrow('no trajectory, and its tasks, such as "harbor/hello-world"');
});

it.each([
  ["", "trial__98/result.json: "],
  ['{"trial_name": "x", "task_na', "trial__98/result.json: The file is cut off"],
  ['{"trial_name": "x"}', "trial__98/result.json: task_name: "],
])("refuses a job with the result %j, and stores none of it", async (text, message) => {
  const trials = [trial(1, { reward: 1 }), trial(2, { files: { "result.json": text } })];
  await expect(upload(trials)).rejects.toThrow(message);
  expect(await db.run.count()).toBe(0);
});
