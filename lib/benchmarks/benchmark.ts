import type { Limits } from "@/lib/agents/config";
import type { Model } from "@/lib/models/model";
import type { Extraction } from "@/lib/patches/patch";
import type { Sandbox, SandboxHost, Workspace } from "@/lib/sandbox";
import type { BlobStore } from "@/lib/storage/blobs";
import type { Exit } from "@/lib/trajectories/exit";
import type { Step } from "@/lib/trajectories/step";
import type { HarborRequest, HarborTask } from "./harbor-task";
import type { ImportedRun, ImportedTrial } from "./imported-run";

export type Verdict = "PASS" | "FAIL" | "ERROR";

/** Values are as URLs, the API and downloads have them: `{ tier: 1, language: "Go" }`. */
export type Facets = Record<string, string | number>;

export interface Term {
  id: string;
  label: string;
  /** One sentence. */
  description: string;
}

export interface Facet extends Term {
  /** Labels for values that are ids. Pages show any other value as it is. */
  values?: Term[];
  /** For words that form a scale, from least to most. */
  order?: string[];
}

/** Plain data that pages and forms are built from. */
export interface BenchmarkInfo extends Term {
  /** The first is the default. */
  modes: Term[];
  facets: Facet[];
  metrics: Term[];
  /** Measures that are 1 where a trial passes a check of its own, whatever its verdict. */
  checks?: Term[];
  /** Ways to judge the same trial, where there are several. The first is the default. */
  ruleSets?: Term[];
  /** A run that covers every case with one value of this facet ranks, as one of the whole suite does. */
  rankingFacet?: string;
  /** Cases with one value of this facet tend to pass or fail together, which intervals then allow for. */
  clusterFacet?: string;
  /** How many cases the main suite's standard sample has, for each value of a facet. */
  standardSample?: { facet: string; sizes: Record<string, number> };
  standardLimits: Limits;
  /** How the published results were made, for a run with `preset: authors`. */
  authorsSetUp?: { limits: Limits; temperature: number; network: boolean };
  /** What `agent.options` may hold. The first choice is the default. */
  agentOptions?: (Term & { choices: Term[] })[];
}

/** What anyone may read of a case. */
export interface CaseSummary {
  title?: string;
  /** The symptom, or a sample of the prompts. */
  statements?: string[];
  url?: string;
  facts?: Record<string, string>;
}

export interface CaseDefinition<Spec = unknown> {
  name: string;
  facets: Facets;
  summary: CaseSummary;
  /** JSON. Files go into the blob store. */
  spec: Spec;
  taskDigest: string;
  oracleDigest: string;
  /** False leaves it out of the standard sample. */
  standard?: boolean;
}

/** A case that could not be read. The others go on. */
export interface BrokenCase {
  name: string;
  problem: string;
  /** The problem without its particulars, for summing up many. */
  cause?: string;
  project?: string;
  /** For one that belongs to the standard sample: its value of that sample's facet. */
  sampleGroup?: string;
}

export interface SuiteSource {
  /** A local file or folder; a git URL has been cloned by now. Or a name that `recognises` took. */
  path: string;
  /** Where the projects are, for a data set that does not hold them. */
  projects?: string;
  blobs: BlobStore;
  /** A folder that is deleted afterwards. */
  scratch: string;
  /** Whether an add that was cut short has stored this case, so that it need not be read again. */
  isStored?: (name: string) => boolean;
  progress: (message: string, done?: number, total?: number) => void;
  /** Fires when the add is cancelled. */
  signal?: AbortSignal;
}

/** Where a benchmark's authors keep its cases, and what running them takes. */
export interface SuiteOrigin {
  source: string;
  projects?: string[];
  needs: Record<string, string>;
}

/** One case, mode and repeat, and the means to work on it. */
export interface CaseContext<Spec = unknown> {
  case: Pick<CaseDefinition<Spec>, "name" | "facets" | "spec" | "taskDigest" | "oracleDigest">;
  mode: string;
  repeat: number;
  seed: number;
  /** `agent.options`, without those at their default. */
  options: Record<string, string>;
  /** Sandboxes started through it are disposed for the benchmark when the job ends. */
  host: SandboxHost;
  blobs: BlobStore;
  /** The first answer that any worker found under this key. `find` is called only if there is none yet. */
  remember: (key: string, find: () => Promise<string>) => Promise<string>;
  signal: AbortSignal;
}

export interface StageContext<Spec = unknown> extends CaseContext<Spec> {
  /** Whether the operator grants this suite's agents a network. */
  network: boolean;
  /** The run's model, metered, for an option that consults it. Null for the baselines. */
  model: Model | null;
}

export interface Staged {
  sandbox: Sandbox;
  workspace: Workspace;
  /** Everything that the agent is told. */
  task: string;
  /** What the agent is told to rebuild with, where there is such a command. A check of the case runs it. */
  rebuild?: { command: string; timeoutSeconds: number };
}

/** What one case asks of a worker. */
export interface CaseNeeds {
  cpus: number;
  memoryBytesPerCpu: number;
  /** Once prepared. Null where it is not known. */
  diskBytes: number | null;
}

/** What an agent handed in. An imported patch has no steps, task or reply. */
export interface Work extends Extraction {
  task: string | null;
  exit: Exit;
  reply: string | null;
  steps: Step[];
}

export interface ScoreContext<Spec = unknown> extends CaseContext<Spec> {
  /** The operator's judge, if there is one. */
  judge: Model | null;
  /**
   * Overrides the case's own settings, where it has an oracle. A check of the case turns `control` off: its trees are the
   * controls, so it must see what the oracle made of each.
   */
  oracle?: { runs?: number; timeoutSeconds?: number; control?: boolean };
  /** Waits until that many CPUs (at most the machine's) are free of other scorings, and holds them during `work`. */
  withCpus<T>(wanted: number, work: (granted: number) => Promise<T>): Promise<T>;
}

export interface Finding {
  metric: string;
  message: string;
  source: "rule" | "observation" | "judge";
  /** Absent for the default rule set. */
  ruleSet?: string;
  path?: string;
  /** Whether the lines count in the file before or after the patch. */
  side?: "before" | "after";
  startLine?: number;
  endLine?: number;
  step?: number;
}

export interface ScoreLog {
  kind: "apply" | "build" | "oracle" | "checks" | "judge";
  title: string;
  text: string;
  exitCode?: number;
  /** The line of `text` that sums it up. */
  decidingLine?: string;
}

export interface Score {
  verdict: Verdict;
  /** One sentence that anyone may read, so it quotes nothing that the oracle printed. */
  reason: string;
  /** Each metric under the default rule set: null where it does not apply or was not judged. */
  flags: Record<string, boolean | null>;
  findings: Finding[];
  /** Numbers that leaderboards average, such as 1 or 0 for a flag. Leave out what does not apply. */
  measures: Record<string, number>;
  logs: ScoreLog[];
  /** The benchmark's own record, as JSON. Shown only to those who may read the logs. */
  detail: object;
}

export interface Script {
  steps: { text: string; command: string }[];
  reply?: string;
}

/** What a benchmark adds to the classes of failure that all have. */
export interface Failures<Spec = unknown> {
  /** What a FAIL's reason and flags say of its tree, if anything. */
  classify(score: Pick<Score, "reason" | "flags">): "not_applied" | "not_built" | "overstepped" | "not_judged" | null;
  /** The files that the reference changes, tests aside. Empty for a task that changes none, null where it is not known. */
  referenceFiles(spec: Spec, blobs: BlobStore): Promise<string[] | null>;
}

/** A stored trial, as export hands it to a benchmark. */
export interface ExportedTrial extends ImportedTrial {
  model: string;
}

/** How cases are read, staged and scored. A throw from `stage` or `score` makes the trial an ERROR with its message. */
export interface Benchmark<Spec = unknown> {
  readonly info: BenchmarkInfo;
  /** Raised by a change that can alter a stored PASS, FAIL or finding. Runs then await a regrade. Default 1. */
  readonly rulesVersion?: number;
  /** A suite that every instance has. The site's header links to its leaderboard. */
  readonly mainSuite?: string;
  /** What an admin adds the main suite's cases from. */
  readonly origin?: SuiteOrigin;
  /** Whether the path looks like a suite of this benchmark, even a broken one. */
  recognises(path: string): Promise<boolean>;
  /** Throws a Problem if the suite as a whole cannot be read. */
  read(source: SuiteSource): AsyncIterable<CaseDefinition<Spec> | BrokenCase>;
  /** Prepares the case if this worker has not yet, and starts a copy for the agent. */
  stage(context: StageContext<Spec>): Promise<Staged>;
  /** The commands of a baseline, or null if the case has none for it. */
  script(baseline: "reference" | "demo", context: CaseContext<Spec>): Promise<Script | null>;
  /** Judges the work in a fresh copy that the agent never touched. */
  score(work: Work, context: ScoreContext<Spec>): Promise<Score>;
  /** The longest that preparing and checking the case, and scoring it once, may take. A job's expiry follows from it. */
  timeBudgetSeconds(spec: Spec): number;
  /** Whether a case is checked before its first paid trial. */
  readonly checksCases?: boolean;
  /** Part of that check: why the case's verdicts would mean nothing, in a sentence that anyone may read. */
  findFlaw?(context: ScoreContext<Spec>): Promise<string | null>;
  /** `spec` is null for a case that is only catalogued. */
  needs?(facets: Facets, spec: Spec | null): CaseNeeds;
  /** The case's own fix, or a tempting one that its oracle must fail. Null if it has none. */
  knownPatch?(which: "reference" | "wrong", spec: Spec, blobs: BlobStore): Promise<Buffer | null>;
  readonly failures?: Failures<Spec>;
  /** Reads a file or folder written by the benchmark's own tools. Null if it is nothing of theirs. */
  readResults?(path: string): Promise<ImportedRun[] | null>;
  /** The files that those tools read, by relative path. */
  writeResults?(trials: AsyncIterable<ExportedTrial>): AsyncIterable<{ path: string; content: string | Buffer }>;
  /** The case as a task for Harbor. */
  harborTask?(spec: Spec, request: HarborRequest): HarborTask;
}
