import type { Benchmark, BrokenCase, CaseDefinition } from "@/lib/benchmarks/benchmark";
import { rerankSuite } from "@/lib/ranking/update";
import { db, fromJson, type Transaction } from "@/lib/storage/client";
import { publish } from "@/lib/storage/events";
import { Prisma } from "@/lib/storage/generated/client";
import { invalidFields, Problem } from "@/lib/support/errors";
import { storable } from "@/lib/support/text";
import { describeBroken } from "./broken-cases";

const BATCH = 200;
/** Some cases take minutes each to read. */
const BATCH_MS = 30_000;
const LONGEST_COMMIT = { timeout: 3_600_000 };
/** In an upsert, Postgres calls the new row `excluded`. A changed case is checked anew, whatever was found before. */
const IS_UNCHANGED = Prisma.sql`("Case"."taskDigest" = excluded."taskDigest" AND "Case"."oracleDigest" = excluded."oracleDigest") IS TRUE`;
const SUITE_ID = /^[a-z0-9][a-z0-9._-]{0,63}$/;

export function checkSuiteId(id: string): void {
  if (SUITE_ID.test(id)) return;
  throw invalidFields({ name: "A suite's id has up to 64 lower-case letters, digits, dots, dashes and underscores." });
}

/** The id of a suite that is called after its source. */
export function toSuiteId(sourceName: string): string {
  const id = sourceName.toLowerCase().replace(/[^a-z0-9._-]+/g, "-");
  if (!SUITE_ID.test(id)) throw invalidFields({ name: "The source's name makes no id, so give the suite one." });
  return id;
}

export interface SuiteTarget {
  /** Default: the benchmark's own suite, or the source's name if that suite catalogues other cases. */
  id?: string;
  /** Refuses a source that has none of the cases which the named suite catalogues and still waits for. */
  keepToCatalogue?: boolean;
  /** Marks the suite as a starter suite, loaded from a pack. */
  pack?: { name: string; description: string; digest: string };
}

export interface Written {
  id: string;
  cases: number;
  /** Those of the cases that an add which was cut short had stored. */
  resumed: number;
  broken: BrokenCase[];
}

/** Stores the cases that a benchmark reads, and commits a batch at a time, so that an add that is cut short can go on. */
export class CaseWriter {
  private suiteId: string | null = null;
  private batch: CaseDefinition[] = [];
  private batchStartedAt = Date.now();
  private readonly earlier = new Set<string>();
  private readonly names = new Set<string>();
  private readonly broken: BrokenCase[] = [];

  /** `source.key` is the same for the same command on the same files. */
  constructor(
    private readonly benchmark: Benchmark,
    private readonly target: SuiteTarget,
    private readonly source: { name: string; key: string },
  ) {
    if (target.id !== undefined) checkSuiteId(target.id);
  }

  /** Takes over what an unfinished add of the same source has stored. */
  async resume(): Promise<void> {
    for (const { suiteId, names } of await db.addedBatch.findMany({ where: { source: this.source.key } })) {
      this.suiteId = suiteId;
      for (const name of names) this.earlier.add(name);
    }
  }

  isStored = (name: string): boolean => this.earlier.has(name);

  async add(definition: CaseDefinition | BrokenCase): Promise<void> {
    const { name } = definition;
    if ("problem" in definition) this.broken.push(definition);
    else if (this.names.has(name)) this.broken.push({ name, problem: "It is there twice; the first one was kept." });
    else if (!this.isStored(name)) {
      this.names.add(name);
      // Which suite the cases go to may take a whole batch to tell.
      const isSlow = Date.now() - this.batchStartedAt > BATCH_MS && (await this.knowsSuite());
      if (this.batch.push(definition) >= BATCH || isSlow) await this.commit();
    }
  }

  async finish(replace: boolean): Promise<Written> {
    const names = [...this.earlier, ...this.names];
    if (names.length === 0) {
      throw new Problem(
        "invalid_input",
        `No case could be read, so nothing was stored.\n${describeBroken(this.broken)}`,
      );
    }
    const id = await this.commit(async (tx, suiteId) => {
      if (replace) await retireOthers(tx, suiteId, [...names, ...this.broken.map(({ name }) => name)]);
      const data = { packDigest: this.target.pack?.digest, sampleSizes: await this.countSample(tx, suiteId, replace) };
      await tx.suite.update({ where: { id: suiteId }, data });
      // Another unfinished add must not take the cases that this one has written for its own.
      await tx.addedBatch.deleteMany({ where: { suiteId } });
      // An add from the site that failed is no longer the suite's last word.
      await tx.suiteJob.deleteMany({ where: { suiteId, stage: "adding", status: { in: ["failed", "cancelled"] } } });
    });
    return { id, cases: names.length, resumed: this.earlier.size, broken: this.broken };
  }

  private async knowsSuite(): Promise<boolean> {
    if (this.suiteId) return true;
    return this.target.id ? !(await this.missesCatalogue(db)) : this.joinsMainSuite(db);
  }

  /** Runs are ranked anew in the same transaction, so that no crash leaves one ranked on cases that have changed. */
  private async commit(last?: (tx: Transaction, suiteId: string) => Promise<void>): Promise<string> {
    const rows = storable(this.batch.map((definition, position) => ({ standard: true, ...definition, position })));
    const names = this.batch.map(({ name }) => name);
    this.suiteId = await db.$transaction(async (tx) => {
      const suiteId = this.suiteId ?? (await this.openSuite(tx));
      const tried = { suiteId, name: { in: names }, trials: { some: {} } };
      const changesCases = await tx.case.count({ where: tried });
      await tx.$executeRaw`
        INSERT INTO "Case" ("suiteId", name, position, facets, summary, spec, "taskDigest", "oracleDigest", standard)
        SELECT ${suiteId}, name, position + (SELECT coalesce(max(position) + 1, 0) FROM "Case" WHERE "suiteId" = ${suiteId}),
               facets, summary, spec, "taskDigest", "oracleDigest", standard
        FROM jsonb_populate_recordset(NULL::"Case", ${JSON.stringify(rows)}::jsonb)
        ON CONFLICT ("suiteId", name) DO UPDATE
        SET facets = excluded.facets, summary = "Case".summary || excluded.summary, spec = excluded.spec,
            "taskDigest" = excluded."taskDigest", "oracleDigest" = excluded."oracleDigest", standard = excluded.standard,
            excluded = CASE WHEN ${IS_UNCHANGED} THEN "Case".excluded END, overruled = "Case".overruled AND ${IS_UNCHANGED}`;
      await tx.addedBatch.create({ data: { suiteId, source: this.source.key, names } });
      // Why a trial failed is told from its case's reference, which may have changed.
      if (changesCases > 0)
        await tx.diagnosis.deleteMany({ where: { scoring: { attempt: { trial: { case: tried } } } } });
      await last?.(tx, suiteId);
      if (changesCases > 0 || last) await rerankSuite(tx, suiteId);
      await publish({ type: "board", suiteId }, tx);
      return suiteId;
    }, LONGEST_COMMIT);
    this.batch = [];
    this.batchStartedAt = Date.now();
    return this.suiteId;
  }

  /** How large the standard sample would be, had all of its cases been read. */
  private async countSample(tx: Transaction, suiteId: string, replace: boolean): Promise<Record<string, number>> {
    const { facet = "" } = this.benchmark.info.standardSample ?? {};
    const stored = await tx.case.findMany({ where: { suiteId, standard: true }, select: { name: true, facets: true } });
    const groups = new Map(this.broken.map(({ name, sampleGroup }) => [name, sampleGroup]));
    for (const { name, facets } of stored) groups.set(name, fromJson<Record<string, string>>(facets)[facet]);
    const sizes: Record<string, number> = {};
    for (const group of groups.values()) if (group) sizes[group] = (sizes[group] ?? 0) + 1;
    const { sampleSizes } = await tx.suite.findUniqueOrThrow({ where: { id: suiteId }, select: { sampleSizes: true } });
    const earlier = replace ? [] : Object.entries(fromJson<Record<string, number> | null>(sampleSizes) ?? {});
    for (const [group, size] of earlier) sizes[group] = Math.max(size, sizes[group] ?? 0);
    return sizes;
  }

  private async openSuite(tx: Transaction): Promise<string> {
    const { info } = this.benchmark;
    const { pack } = this.target;
    const id = this.target.id ?? ((await this.joinsMainSuite(tx)) ? info.id : toSuiteId(this.source.name));
    const existing = await tx.suite.findUnique({ where: { id }, select: { benchmark: true, starter: true } });
    if (existing && (existing.benchmark !== info.id || existing.starter !== Boolean(pack))) {
      const what = existing.starter ? "a starter suite" : `a suite of ${existing.benchmark}`;
      throw invalidFields({ name: `${id} is ${what}. Give this one another name.` });
    }
    if (await this.missesCatalogue(tx)) {
      throw new Problem(
        "invalid_input",
        `None of its cases is one of ${info.label}'s. Add it as a suite with a name of its own.`,
      );
    }
    const fields = pack ? { name: pack.name, description: pack.description, starter: true } : {};
    await tx.suite.upsert({ where: { id }, create: { id, benchmark: info.id, name: id, ...fields }, update: fields });
    return id;
  }

  private async missesCatalogue(tx: Transaction): Promise<boolean> {
    const { id: suiteId, keepToCatalogue } = this.target;
    if (!keepToCatalogue || suiteId !== this.benchmark.info.id) return false;
    return (await tx.case.count({ where: { suiteId, taskDigest: null } })) > 0 && !(await this.joinsMainSuite(tx));
  }

  /** Somebody's own cases must not join the authors' catalogue by accident. */
  private async joinsMainSuite(tx: Transaction): Promise<boolean> {
    const suiteId = this.benchmark.info.id;
    const held = await tx.case.count({ where: { suiteId } });
    return held === 0 || (await tx.case.count({ where: { suiteId, name: { in: [...this.names] } } })) > 0;
  }
}

/** A case that has trials stays on record, but can no longer be run. */
async function retireOthers(tx: Transaction, suiteId: string, kept: string[]): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Case" SET spec = NULL, "taskDigest" = NULL, "oracleDigest" = NULL, standard = false, excluded = NULL
    WHERE "suiteId" = ${suiteId} AND name NOT IN (SELECT unnest(${kept}::text[]))`;
  await tx.case.deleteMany({ where: { suiteId, taskDigest: null, trials: { none: {} }, results: { none: {} } } });
}
