import path from "node:path";
import { beforeAll, expect, it } from "vitest";
import { OPERATOR } from "@/lib/accounts/viewer";
import { db } from "@/lib/db/client";
import { getRun } from "@/lib/runs/views";
import { dataDir } from "@/lib/settings";
import { addInstantSuite } from "@/test/instant-suite";
import { finished, submit, useInstance } from "@/test/pipeline";
import { seenBy, useUp, withSmallDisk } from "@/test/small-disk";
import { startWorkerProcess, until } from "./support";

useInstance();
beforeAll(() => addInstantSuite("instant", 1));

it.each([
  ["bytes", "is full"],
  ["inodes", "is out of inodes"],
])("takes no trial while its disk has no %s left, says why, and resumes", async (what, cause) => {
  await db.worker.deleteMany();
  const cache = path.join(dataDir(), "cache");
  const worker = await startWorkerProcess(1, withSmallDisk(cache, "size=32m,nr_inodes=2000"));
  const free = useUp(what, seenBy(worker.child.pid, cache));
  const id = await submit({ suite: "instant", modes: ["symptom"], repeats: 3, agent: { kind: "no-op" } });
  const trials = () => db.trial.findMany({ where: { runId: id }, orderBy: { position: "asc" } });
  const lastReport = async () => (await db.worker.findFirst()).seenAt.getTime();

  await until(async () => (await trials())[0].verdict).toBe("ERROR");
  // The worker would have taken the next trial by its second report from now.
  for (let reports = 0; reports < 2; reports++) await until(lastReport).toBeGreaterThan(await lastReport());
  expect((await trials()).map(({ attempt }) => attempt)).toEqual([1, 0, 0]);
  expect((await trials())[0].reason).toContain(`The disk that holds ${cache} ${cause}`);
  expect((await getRun(id, OPERATOR)).waiting).toContain(`The disk that holds ${cache} ${cause}`);

  free();
  expect((await finished(id)).trials.map(({ verdict }) => verdict)).toEqual(["ERROR", "FAIL", "FAIL"]);
});
