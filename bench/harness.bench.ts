import { readdirSync, readFileSync } from "node:fs";
import { db } from "@/lib/storage/client";
import { errorMessage } from "@/lib/support/errors";
import { envNumber } from "@/lib/support/settings";
import { addInstantSuite } from "@/test/instant-suite";
import { whyNoPeers } from "@/test/peers";
import { type Figure, measureMilliseconds, median } from "./figure";
import { type Play, runTrials, startTimedModel, SUITE, type TimedModel, withDockerWorker } from "./support/harness";
import { type Harness, playFloor, rivals, withTreeImage } from "./support/rivals";

const TYPICAL_STEPS = 58;
const MOST_STEPS = 450;
const THROUGHPUT = { trials: 4, atOnce: 2, steps: TYPICAL_STEPS };
const CROWD = { trials: 16, atOnce: 16, steps: 4 };
/** The slower peers would take many minutes over a long trial. Steps only get slower, so the cut is in their favour. */
const CUT = { steps: TYPICAL_STEPS, milliseconds: 1000 * envNumber("FAULTLINE_BENCH_TRIAL_SECONDS", 30) };
/** A shared machine's speed drifts, so Faultline and the fastest peer take turns, and their medians count. */
const ROUNDS = 3;

interface Pace {
  typicalMs: number;
  longMs: number;
  longSteps: number;
}

interface Round extends Pace {
  trialsPerMinute: number;
  kilobytesStored: number;
}

interface Measured extends Round {
  name: string;
  megabytesPerTrial: number;
}

async function withModel<T>(play: Play, work: (model: TimedModel) => Promise<T>): Promise<T> {
  const model = await startTimedModel(play);
  return work(model).finally(() => model.close());
}

function readProc(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

const findParent = (pid: number | string): number => Number(/^PPid:\s*(\d+)/m.exec(readProc(pid, "status"))?.[1]);

/** Of these processes and all below them. Pages that processes share count once. */
function readMegabytes(pids: number[]): number {
  const all = readdirSync("/proc").map((pid) => ({ pid: Number(pid), parent: findParent(pid) }));
  const tree = new Set(pids);
  for (const member of tree) for (const { pid, parent } of all) if (pid && parent === member) tree.add(pid);
  const sizes = [...tree].map((pid) => Number(/^Pss:\s*(\d+)/m.exec(readProc(pid, "smaps_rollup"))?.[1] ?? 0));
  return sizes.reduce((sum, size) => sum + size) / 1024;
}

/** Read once all the trials wait for the model, which is how real ones spend most of their time. */
async function measureMemory({ run, dialect }: Harness): Promise<number> {
  let [pids, waiting, megabytes] = [[] as number[], [] as (() => void)[], NaN];
  const beforeFix = (): Promise<void> =>
    new Promise((resolve) => {
      if (waiting.push(resolve) < CROWD.trials) return;
      megabytes = readMegabytes(pids);
      for (const release of waiting) release();
      waiting = [];
    });
  await withModel({ ...CROWD, dialect, beforeFix }, (model) =>
    run(model, { ...CROWD, onStart: (own) => (pids = own) }),
  );
  return megabytes / CROWD.trials;
}

/** The typical trial is the start of the long one. */
function measurePace(play: Omit<Play, "steps">, run: (model: TimedModel) => Promise<unknown>): Promise<Pace> {
  return withModel({ ...play, steps: MOST_STEPS }, async (model) => {
    await run(model);
    const [typicalMs, longMs] = [model.millisecondsPerStep(TYPICAL_STEPS), model.millisecondsPerStep()];
    return { typicalMs, longMs, longSteps: model.stepsPlayed() };
  });
}

async function playRound({ name, run, dialect }: Harness, cut?: Play["cut"]): Promise<Round> {
  console.error(`  Measuring ${name}…`);
  const alone = { trials: 1, atOnce: 1, steps: MOST_STEPS };
  const pace = await measurePace({ dialect, cut }, (model) => run(model, alone));
  const { seconds, storedBytes } = await withModel({ ...THROUGHPUT, dialect }, (model) => run(model, THROUGHPUT));
  const { trials } = THROUGHPUT;
  return { ...pace, trialsPerMinute: (60 * trials) / seconds, kilobytesStored: storedBytes / 1000 / trials };
}

async function sumUp(harness: Harness, rounds: Round[]): Promise<Measured> {
  const middle = (quantity: keyof Round): number => median(rounds.map((round) => round[quantity]));
  return {
    ...{ name: harness.name, megabytesPerTrial: await measureMemory(harness) },
    ...{ typicalMs: middle("typicalMs"), longMs: middle("longMs"), longSteps: middle("longSteps") },
    ...{ trialsPerMinute: middle("trialsPerMinute"), kilobytesStored: middle("kilobytesStored") },
  };
}

/** Every table with its indexes, without the room that old rows and pending index entries take until a vacuum. */
async function readStoredBytes(): Promise<number> {
  const tables = await db.$queryRaw<{ name: string }[]>`
    SELECT quote_ident(tablename) AS name FROM pg_tables WHERE schemaname = 'public'`;
  const names = tables.map(({ name }) => name);
  await db.$executeRawUnsafe(`VACUUM FULL ${names.join()}`);
  const [{ bytes }] = await db.$queryRaw<[{ bytes: number }]>`
    SELECT sum(pg_total_relation_size(name::regclass))::float AS bytes FROM unnest(${names}::text[]) name`;
  return bytes;
}

const faultline: Harness = {
  name: "Faultline",
  run: (model, { trials, atOnce, steps, onStart }) =>
    withDockerWorker(atOnce, async (worker = NaN) => {
      const [{ backend }] = await db.$queryRaw<[{ backend: number }]>`SELECT pg_backend_pid() AS backend`;
      onStart?.([worker, findParent(backend)]);
      const before = await readStoredBytes();
      const milliseconds = await measureMilliseconds(() => runTrials(model, trials, steps));
      return { seconds: milliseconds / 1000, storedBytes: (await readStoredBytes()) - before };
    }),
};

type Quantity = Exclude<keyof Measured, "name">;

const COMPARISONS: { what: string; quantity: Quantity; unit: string; target?: number }[] = [
  { what: `Less time per step over ${TYPICAL_STEPS} steps`, quantity: "typicalMs", unit: "ms", target: 5 },
  { what: `Less time per step over ${MOST_STEPS} steps`, quantity: "longMs", unit: "ms", target: 5 },
  { what: `More trials a minute, ${THROUGHPUT.atOnce} at once`, quantity: "trialsPerMinute", unit: "", target: 3 },
  { what: `Less memory for each of ${CROWD.atOnce} trials at once`, quantity: "megabytesPerTrial", unit: "MB" },
  { what: `Fewer bytes stored for a trial of ${TYPICAL_STEPS} steps`, quantity: "kilobytesStored", unit: "kB" },
];

function compare(ours: Measured, peers: Measured[]): Figure[] {
  return COMPARISONS.map(({ what, quantity, unit, target }) => {
    const lead = (peer: Measured): number =>
      (peer[quantity] / ours[quantity]) ** (quantity === "trialsPerMinute" ? -1 : 1);
    const details = [ours, ...peers].map((one) => {
      const cut = quantity === "longMs" && one.longSteps < MOST_STEPS ? `(ended after ${one.longSteps} steps)` : "";
      return [one.name, one[quantity].toFixed(1), unit, cut].filter(Boolean).join(" ");
    });
    return {
      ...{ what: `${what}, against the best peer`, value: Math.min(...peers.map(lead)), unit: "×" },
      ...{ target: target ? { atLeast: target } : undefined, detail: details.join("; ") },
    };
  });
}

/** The first peer is the fastest. It sets the bar, so it plays every round, and all the way. */
async function measureAll([fastest, ...slower]: Harness[]): Promise<Figure[]> {
  const [own, floors, theirs]: [Round[], Pace[], Round[]] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    own.push(await playRound(faultline));
    floors.push(await measurePace({}, (model) => playFloor(model, MOST_STEPS)));
    if (fastest) theirs.push(await playRound(fastest));
  }
  const ours = await sumUp(faultline, own);
  const overFloor = (steps: number, quantity: "typicalMs" | "longMs"): Figure => {
    const floor = median(floors.map((pace) => pace[quantity]));
    return {
      what: `Time per step over that of a bare spawn and HTTP call, over ${steps} steps`,
      ...{ value: ours[quantity] / floor, unit: "×" },
      detail: `${ours[quantity].toFixed(1)} ms against ${floor.toFixed(1)} ms`,
    };
  };
  const figures = [overFloor(TYPICAL_STEPS, "typicalMs"), overFloor(MOST_STEPS, "longMs")];
  if (!fastest) return figures;

  const peers = [await sumUp(fastest, theirs)];
  for (const peer of slower) {
    try {
      peers.push(await sumUp(peer, [await playRound(peer, CUT)]));
    } catch (error) {
      console.error(`  ${peer.name} is left out of the figures below: …${errorMessage(error).slice(-400)}`);
    }
  }
  return [...compare(ours, peers), ...figures];
}

export default async function measure(): Promise<Figure[]> {
  await addInstantSuite(SUITE, 1);
  const lack = await whyNoPeers();
  if (lack) console.error(`  Skipping the other harnesses: ${lack}`);
  return lack ? measureAll([]) : withTreeImage((image) => measureAll(rivals(image)));
}
