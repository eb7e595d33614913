import type { Job, PgBoss } from "pg-boss";
import { getBenchmark } from "@/lib/benchmarks/registry";
import { db } from "@/lib/storage/client";
import type { SuiteJob } from "@/lib/storage/generated/client";
import { isDatabaseFault } from "@/lib/storage/outages";
import {
  changeSuiteJob,
  claimSuiteJob,
  isUnderWay,
  type JobChange,
  logLine,
  queueSuiteJob,
} from "@/lib/suite-jobs/work";
import { addSuite, describeAdded } from "@/lib/suites/add";
import { forgetUnusedUploads } from "@/lib/suites/uploads";
import { errorMessage, isProblem } from "@/lib/support/errors";
import { log } from "@/lib/support/log";
import { withoutLogins } from "@/lib/support/network";
import { plural } from "@/lib/support/text";
import { QUEUES, REDELIVERIES, SuiteJobOrder } from "@/lib/trials/queues";
import type { ManagedHost } from "@/worker/sandboxes";
import { checkBeforeSpending } from "./validate";

const REPORT_MS = 1000;
/** After this long a check queues its successor, so that suites take turns. */
const TURN_MS = 60_000;

type Delivery = Pick<Job<unknown>, "data" | "signal" | "retryCount">;

/** Stores a job's progress every second, and so learns if it has been cancelled or taken over. */
class Reporter {
  private readonly lost = new AbortController();
  private readonly timer = setInterval(() => this.report(), REPORT_MS);
  private reporting: Promise<unknown> | null = null;
  private state: JobChange = {};
  private readonly lines: string[] = [];
  readonly signal: AbortSignal;

  constructor(
    private readonly boss: PgBoss,
    private readonly job: SuiteJob,
    stopping: AbortSignal,
  ) {
    this.signal = AbortSignal.any([stopping, this.lost.signal]);
  }

  note(text: string): void {
    this.lines.push(logLine(text));
  }

  show(activity: string, done?: number, total?: number): void {
    this.state = { activity, done: done ?? null, total: total ?? null };
  }

  /** Each new activity is also a line of the log. */
  progress = (activity: string, done?: number, total?: number): void => {
    this.signal.throwIfAborted();
    if (activity !== this.state.activity) this.note(activity);
    this.show(activity, done, total);
  };

  private report(): void {
    const lines = [...this.lines];
    this.reporting ??= changeSuiteJob(this.job, this.state, lines)
      .then((isHeld) => (isHeld ? this.lines.splice(0, lines.length) : this.lost.abort()))
      .catch((err: unknown) => log.debug({ err }, "A suite's job could not report"))
      .finally(() => (this.reporting = null));
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    await this.reporting;
  }

  /** A job that has not ended with this is queued again. */
  async finish(change: JobChange): Promise<void> {
    await this.stop();
    await db.$transaction(async (tx) => {
      const next = { ...this.job, ...change };
      const isHeld = await changeSuiteJob(this.job, { ...this.state, ...change }, this.lines, tx);
      if (isHeld && isUnderWay(next)) await queueSuiteJob(this.boss, tx, next);
    });
  }
}

async function addCases({ suiteId, source, projects, check }: SuiteJob, reporter: Reporter): Promise<void> {
  const { progress, signal } = reporter;
  const added = await addSuite({ id: suiteId, path: source ?? "", projects, keepToCatalogue: true, progress, signal });
  reporter.note(describeAdded(added));
  const checks = check && getBenchmark(added.benchmark).checksCases;
  const next = checks ? ({ stage: "checking", status: "queued" } as const) : ({ status: "done" } as const);
  await reporter.finish({ ...next, activity: "", done: null, total: null });
  await forgetUnusedUploads([source ?? "", ...projects]);
}

/** Takes the standard sample in order, from where the last turn ended. A case that has its check is passed over. */
async function checkCases(job: SuiteJob, reporter: Reporter, host: ManagedHost): Promise<void> {
  const { suiteId, createdAt: submittedAt } = job;
  const benchmark = getBenchmark((await db.suite.findUniqueOrThrow({ where: { id: suiteId } })).benchmark);
  const where = { suiteId, standard: true, taskDigest: { not: null } };
  const cases = await db.case.findMany({ where, select: { id: true, name: true }, orderBy: { position: "asc" } });
  const endsAt = Date.now() + TURN_MS;
  let done = job.done ?? 0;
  for (const { id, name } of cases.slice(done)) {
    reporter.signal.throwIfAborted();
    if (Date.now() > endsAt) return reporter.finish({ status: "queued", activity: "", done });
    reporter.show(`Preparing and checking ${name}`, done, cases.length);
    const excluded = await checkBeforeSpending(host, benchmark, id, { submittedAt, signal: reporter.signal });
    reporter.note(excluded ? `${name} is excluded. ${excluded}` : `${name} is checked, and counts towards figures.`);
    done++;
  }
  const excluded = await db.case.count({ where: { ...where, excluded: { not: null } } });
  reporter.note(`Of ${plural(cases.length, "case")}, ${plural(excluded, "is", "are")} excluded.`);
  await reporter.finish({ status: "done", activity: "", done: cases.length, total: cases.length });
}

/** Throws only if the job should be delivered again. What it has stored by then is not done twice. */
async function runStage(
  boss: PgBoss,
  delivery: Delivery,
  stage: SuiteJob["stage"],
  work: (job: SuiteJob, reporter: Reporter) => Promise<void>,
): Promise<void> {
  const job = await claimSuiteJob(SuiteJobOrder.parse(delivery.data).jobId, stage);
  if (!job) return;
  const reporter = new Reporter(boss, job, delivery.signal);
  const fail = (problem: string): Promise<void> => {
    reporter.note(problem);
    return reporter.finish({ status: "failed", problem });
  };
  try {
    if (delivery.retryCount <= REDELIVERIES) await work(job, reporter);
    else await fail(`It lost its worker or the database ${delivery.retryCount} times. The workers' logs say why.`);
  } catch (error) {
    if (delivery.signal.aborted || isDatabaseFault(error)) throw error;
    if (reporter.signal.aborted) return;
    if (!isProblem(error)) log.warn({ err: error, suite: job.suiteId }, "A suite's job failed");
    await fail(withoutLogins(errorMessage(error)));
  } finally {
    await reporter.stop();
  }
}

/** Gives a function that waits until the jobs which a stop has cut short have cleared up. */
export async function workOnSuites(boss: PgBoss, host: ManagedHost | null): Promise<() => Promise<unknown>> {
  const underWay = new Set<Promise<void>>();
  async function serve(queue: string, run: (delivery: Delivery) => Promise<void>): Promise<void> {
    await boss.work(queue, { pollingIntervalSeconds: 2 }, async ([delivery]) => {
      if (!delivery) return;
      const running = run(delivery);
      underWay.add(running);
      await running.finally(() => underWay.delete(running));
    });
  }
  await serve(QUEUES.addSuite, (delivery) => runStage(boss, delivery, "adding", addCases));
  if (host) {
    const check = (job: SuiteJob, reporter: Reporter): Promise<void> => checkCases(job, reporter, host);
    await serve(QUEUES.checkSuite, (delivery) => runStage(boss, delivery, "checking", check));
  }
  return () => Promise.allSettled(underWay);
}
