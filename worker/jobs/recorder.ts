import type { Usage } from "@/lib/models/model";
import type { ChangeTracker } from "@/lib/sandbox";
import { db, toJson } from "@/lib/storage/client";
import { persistently } from "@/lib/storage/outages";
import { coalesce } from "@/lib/support/coalesce";
import { log } from "@/lib/support/log";
import { redactKey } from "@/lib/support/secrets";
import { mapStrings, storableText } from "@/lib/support/text";
import type { OpeningMessage, Step, StepRecorder } from "@/lib/trajectories/step";
import { insertSteps } from "@/lib/trajectories/store";
import { recordSpend } from "@/lib/trials/work";
import type { Claim } from "./claim";

/** A write waits this long, so that a call's spend shares it with its step, and a fast model's steps with each other. */
const GATHER_MS = 100;
/** The agent works on beside a write, unless it takes longer than this. */
const SLOW_MS = 100;

export interface RecorderOptions {
  claim: Claim;
  trajectoryId: string;
  spent: () => Usage;
  apiKey: string | undefined;
  signal: AbortSignal;
}

/** Stores an attempt's steps and spend as they happen, beside the agent's work. */
export class Recorder implements StepRecorder {
  private tracker: ChangeTracker | null = null;
  private task: string | null = null;
  private opening: OpeningMessage[] | null = null;
  private readonly unstored: Step[] = [];
  private recorded = 0;
  private stored = 0;
  private scanning: Promise<void> = Promise.resolve();
  private gathering: NodeJS.Timeout | undefined;
  private slowWrite: Promise<void> = Promise.resolve();
  private readonly writes = coalesce(() => persistently(() => this.write(), this.options.signal));

  constructor(private readonly options: RecorderOptions) {}

  begin(task: string, tracker: ChangeTracker): void {
    this.task = task;
    this.tracker = tracker;
    this.storeSoon();
  }

  open(messages: OpeningMessage[]): void {
    this.opening = this.withoutKey(messages);
    this.storeSoon();
  }

  record(step: Omit<Step, "number" | "changes">): void {
    const number = ++this.recorded;
    this.scanning = this.scanning.then(async () => {
      const changes = await this.tracker?.sinceLast().catch((err: unknown) => {
        log.debug({ err }, "A step's changes could not be read");
        return undefined;
      });
      this.unstored.push(this.withoutKey({ ...step, number, changes }));
      this.storeSoon();
    });
  }

  /** While the database is slow or away the agent waits here too, so that little of its spend can go unrecorded. */
  async whenStored(): Promise<void> {
    await this.scanning;
    await this.slowWrite;
  }

  storeSoon(): void {
    this.gathering ??= setTimeout(() => {
      this.gathering = undefined;
      const write = this.writes.run().catch((err: unknown) => log.debug({ err }, "Steps are not stored yet"));
      setTimeout(() => (this.slowWrite = write), SLOW_MS).unref();
    }, GATHER_MS);
  }

  /** Resolves once everything is in the database. */
  async close(): Promise<void> {
    await this.scanning;
    clearTimeout(this.gathering);
    this.gathering = undefined;
    await this.writes.run();
  }

  private withoutKey<T>(value: T): T {
    const { apiKey } = this.options;
    return apiKey ? mapStrings(value, (text) => redactKey(text, apiKey)) : value;
  }

  private async write(): Promise<void> {
    const { claim, trajectoryId } = this.options;
    const { task, opening } = this;
    if (task !== null) {
      await db.attempt.updateMany({ where: { id: claim.attemptId }, data: { task: storableText(task) } });
      this.task = null;
    }
    if (opening) {
      await db.trajectory.updateMany({ where: { id: trajectoryId }, data: { opening: toJson(opening) } });
      if (this.opening === opening) this.opening = null;
    }
    const steps = [...this.unstored];
    await insertSteps(db, trajectoryId, steps);
    this.stored += this.unstored.splice(0, steps.length).length;
    await recordSpend(claim, this.options.spent(), this.stored);
  }
}
