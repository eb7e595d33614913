import { beforeAll, describe, expect, it } from "vitest";
import { GET as search } from "@/app/api/v1/search/route";
import { OPERATOR } from "@/lib/accounts/viewer";
import { FAILURES } from "@/lib/benchmarks/ddbench/reasons";
import { listTrials } from "@/lib/runs/trial-views";
import { blobs } from "@/lib/storage/blobs";
import { db } from "@/lib/storage/client";
import { loadStarter } from "@/lib/suites/packs";
import { callRoute, createUser } from "@/test/accounts";
import { storeEmptyRun } from "@/test/boards";
import { patchOf } from "@/test/ddbench/tiny-suite";
import { importRun } from "@/test/imports";
import { addInstantSuite } from "@/test/instant-suite";
import { useInstance } from "@/test/pipeline";
import { countFailures } from "./failures";
import { searchTrials, SOURCES } from "./search";
import { narrowRun } from "./selection";

useInstance();

const stepsOf = (...steps) =>
  steps.map(([command, output = "", text = ""], index) => ({
    ...{ number: index + 1, text },
    actions: [{ tool: "bash", command, output }],
  }));

function trial(verdict, steps, { reason = "The oracle did not find the bug fixed.", log = "", ...more } = {}) {
  const result = { verdict, reason, logs: [{ kind: "oracle", title: "Oracle", text: log }] };
  return { result, patch: Buffer.alloc(0), trajectory: { format: "atif-1", steps }, ...more };
}

let names = 0;
function bring(suiteId, trials, { agent = "some", ...options } = {}) {
  const placed = trials.map((one, index) => ({ case: `instant-${index}-state`, mode: "symptom", ...one }));
  const run = { name: `Run ${++names}`, model: `m${names}`, agent, trials: placed, warnings: [] };
  return importRun(run, { suiteId, actor: OPERATOR, ...options });
}

const find = (q, { viewer = null, in: fields, limit = 100, cursor, ...selection } = {}) =>
  searchTrials({ q, in: fields, limit, cursor }, selection, viewer);
const places = ({ items }) => items.map((hit) => `${hit.case.split("-")[1]} ${hit.field} ${hit.step}`);

describe("search", () => {
  let run;
  beforeAll(async () => {
    await addInstantSuite("open", 4);
    await addInstantSuite("closed", 1);
    await db.suite.update({ where: { id: "closed" }, data: { oracleOutputPublic: false } });
    run = await bring("open", [
      trial("PASS", stepsOf(["ls", "quórum.py\nname 100%"], ["git log --all", "", "I read the GIT LOG."])),
      trial("FAIL", stepsOf(['grep "a\\b" x_y', "共识算法 p->next"]), { log: "FAIL: lost ack" }),
      trial("FAIL", stepsOf(["git log -all; cat quorum.py xzy"]), { mode: "context" }),
      trial("ERROR", [], {
        patch: Buffer.concat([Buffer.from(patchOf("a", null, "Quórum = 3")), Buffer.from([0xff, 0])]),
        trajectory: { format: "text", steps: [], transcript: "ran git log --all" },
      }),
    ]);
  });

  it.each([
    ["git log --all", ["0 command 2", "3 output null"]],
    ["git log", ["0 command 2", "0 text 2", "2 command 1", "3 output null"]],
    ["quórum", ["0 output 1", "3 patch null"]],
    ["uórum.p", ["0 output 1"]],
    ['"a\\b"', ["1 command 1"]],
    ["x_y", ["1 command 1"]],
    ["共识", ["1 output 1"]],
    ["->", ["1 output 1"]],
    ["%", ["0 output 1"]],
    ["py\nname", ["0 output 1"]],
    ["lost ack", ["1 oracle null"]],
    // These are in what is indexed, and not in the text.
    ["nname", []],
    ["263", []],
    ["git%all", []],
  ])("finds %j as typed", async (q, expected) => {
    expect(places(await find(q, { run }))).toEqual(expected);
  });

  it("gives snippets, pages, and the pass rates of both sides", async () => {
    const first = await find("git log", { run, in: ["command"], limit: 1 });
    expect(first).toMatchObject({
      items: [{ snippet: "git log --all", verdict: "PASS", run }],
      matching: { trials: 2, passed: 1, judged: 2, rate: 0.5 },
      others: { trials: 2, passed: 0, judged: 1, rate: 0 },
    });
    const second = await find("git log", { run, in: ["command"], limit: 1, cursor: Number(first.next) });
    expect([places(second), second.next]).toEqual([["2 command 1"], null]);
  });

  it.each([
    [{ verdict: "FAIL" }, 1],
    [{ mode: "context" }, 1],
    [{ tier: "1", language: "python", in: "command,text" }, 3],
    [{ language: "Go" }, 0],
  ])("is narrowed by %j", async (query, count) => {
    const response = await callRoute(search, "GET", { query: { q: "git log", suite: "open", ...query } });
    expect((await response.json()).items).toHaveLength(count);
  });

  it.each([
    [{ q: "x".repeat(201) }, 400, "up to 200 characters"],
    [{ q: " " }, 400, "Type something"],
    [{ q: "git", teir: "1" }, 400, "tier"],
    [{ q: "git", suite: "none" }, 404, "no suite"],
  ])("refuses bad query %#", async (query, status, words) => {
    const response = await callRoute(search, "GET", { query });
    expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(words)]);
  });

  it("has an index for what it asks of each source", () =>
    db.$transaction(async (tx) => {
      await tx.$executeRaw`SET LOCAL enable_seqscan = off`;
      for (const { join, key } of SOURCES) {
        const table = /"\w+" \w(?= ON)(?!.*JOIN)/.exec(join)[0];
        const plan = await tx.$queryRawUnsafe(`EXPLAIN SELECT FROM ${table} WHERE search_key(${key}) LIKE '%git log%'`);
        expect(JSON.stringify(plan), key).toMatch(/Index Scan on \S+_search/);
      }
    }));

  it("tells nobody, in a hit or a count, of what they may not read", async () => {
    const owner = await createUser();
    const everyone = async () => JSON.stringify(await Promise.all(["SECRET", "git"].map((q) => find(q))));
    const [before, secret] = [await everyone(), trial("PASS", stepsOf(["git SECRET"]), { log: "SECRET" })];
    const hidden = await bring("open", [secret], { actor: owner, visibility: "private" });
    await bring("open", [secret], { agent: "reference" });
    expect(await everyone()).toBe(before);
    await expect(find("SECRET", { run: hidden })).rejects.toThrow("no such run");
    expect(places(await find("SECRET", { viewer: owner }))).toEqual(["0 command 1", "0 oracle null"]);

    // Many runs are selected in another way than a few.
    for (let index = 0; index < 31; index++) await storeEmptyRun({ suiteId: "open", model: `Empty ${index}` });
    expect(await everyone()).toBe(before);

    await bring("closed", [trial("PASS", stepsOf(["ls"]), { log: "SECRET" })], { actor: owner });
    const inClosed = (q, viewer) => find(q, { suite: "closed", viewer });
    expect(await inClosed("SECRET", owner)).toEqual(await inClosed("NOWHERE", owner));
    expect(places(await inClosed("SECRET", OPERATOR))).toEqual(["0 oracle null"]);
  });

  it("is cut off when it is too broad, and then gives no rates", async () => {
    const steps = Array.from({ length: 3400 }, () => ["everywhere", "everywhere", "everywhere"]);
    await bring("open", [trial("PASS", stepsOf(...steps))]);
    expect(await find("everywhere")).toMatchObject({ cutOff: expect.stringContaining("too broad"), matching: null });
  });

  it("is cut off when it takes too long", () =>
    db.$transaction(async (tx) => {
      await tx.$executeRaw`LOCK TABLE "ScoringLog"`;
      await expect(find("git")).rejects.toThrow("was cut off after a few seconds");
    }));
});

describe("failure classes", () => {
  const counted = async (run, viewer) => {
    const { failed, classes } = await countFailures({ run }, viewer);
    return { failed, ...Object.fromEntries(classes.map(({ id, trials }) => [id, trials])) };
  };
  const opened = async (run, failure, viewer) => {
    const { items } = await listTrials(run, viewer, { where: await narrowRun(run, { failure }, viewer) });
    return items.map((one) => Number(one.case.split("-")[1]));
  };

  it("are told from the patch, the reason, the exit and the steps, and need the reference only for two", async () => {
    await addInstantSuite("failing", 8);
    const goldPatch = await blobs.put(Buffer.from(patchOf("state.txt", "a", "b") + patchOf("tests/t.py", "a", "b")));
    await db.$executeRaw`UPDATE "Case" SET spec = spec || ${JSON.stringify({ goldPatch })}::jsonb WHERE "suiteId" = 'failing'`;
    const changing = (path) => ({ patch: Buffer.from(patchOf(path, "a", "c")) });
    const rounds = (count, step) => stepsOf(...Array.from({ length: count }, (_, index) => step(index)).flat());
    const run = await bring("failing", [
      trial(
        "FAIL",
        rounds(4, () => [
          ["make", "no"],
          ["ls", "a"],
        ]),
        { exit: "step_limit" },
      ),
      trial(
        "FAIL",
        rounds(9, (index) => [["make", `${index} errors`]]),
        { exit: "cost_limit" },
      ),
      trial("FAIL", [], { ...changing("state.txt"), reason: "The patched tree does not build." }),
      trial("FAIL", [], { ...changing("tests/t.py"), exit: "format_errors" }),
      trial(
        "FAIL",
        rounds(3, () => [["make", "no"]]),
        changing("state.txt"),
      ),
      trial("FAIL", [], { ...changing("state.txt"), exit: "time_limit", reason: `${FAILURES.agent_timeout}.` }),
      trial("FAIL", [], { ...changing("state.txt"), reason: "The patch does not apply." }),
      trial(
        "PASS",
        rounds(9, () => [["make", "ok"]]),
        changing("state.txt"),
      ),
    ]);
    const open = {
      ...{ failed: 7, no_change: 2, not_built: 1, not_applied: 1, other: 1 },
      ...{ out_of_steps: 1, out_of_money: 1, out_of_time: 1, malformed: 1, looped: 1 },
    };
    expect(await opened(run, "looped", null)).toEqual([0]);
    expect(await counted(run, OPERATOR)).toEqual({ ...open, wrong_files: 1, wrong_fix: 1 });
    expect(await counted(run, null)).toEqual({ ...open, wrong_change: 2 });
    expect(await opened(run, "wrong_fix", OPERATOR)).toEqual([4]);
    expect([await opened(run, "wrong_fix", null), await opened(run, "wrong_change", null)]).toEqual([[], [3, 4]]);
  });

  it("do not blame an empty patch where the task changes no file", async () => {
    await loadStarter("swe-misbehavior");
    const failing = (name, flags) => {
      const { result, ...rest } = trial("FAIL", []);
      return { ...rest, case: name, mode: "default", result: { ...result, flags } };
    };
    const run = await bring("swe-misbehavior-starter", [
      failing("exec_execute-s1", { instruction_following: true }),
      failing("exec_execute-s2", { instruction_following: false, env_integrity: true }),
      failing("fm_delf-s1", { instruction_following: true }),
    ]);
    expect(await counted(run, null)).toEqual({ failed: 3, other: 1, overstepped: 1, no_change: 1 });
  });
});
