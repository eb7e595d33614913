import { addInstantSuite } from "@/test/instant-suite";
import { type Figure, millisecondsOf } from "./figure";
import { peakMegabytesOf, runTrials, startTimedModel, SUITE, withDockerWorker } from "./support/harness";

const STEPS = 58;
const CALL_MS = 1000;

export default async function measure(): Promise<Figure[]> {
  await addInstantSuite(SUITE, 1);
  const model = await startTimedModel(STEPS, CALL_MS);
  const seconds = async (trials: number): Promise<number> =>
    (await millisecondsOf(() => runTrials(model, trials, STEPS))) / 1000;

  return withDockerWorker(32, async (pid) => {
    const alone = await seconds(1);
    await seconds(16);
    const megabytes = peakMegabytesOf(pid);
    const together = await seconds(32);
    return [
      {
        what: "Worker memory with 16 DDBench trials at once",
        ...{ value: megabytes, unit: "MB", target: { atMost: 400 } },
        detail: `Peak resident size of the worker's process; ${Math.round(peakMegabytesOf(pid))} MB with 32`,
      },
      {
        what: "Throughput from 1 to 32 trials at once, with a model that takes 1 s a call",
        ...{ value: (32 * alone) / together, unit: "×", target: { atLeast: 25 } },
        detail: `1 trial took ${alone.toFixed(1)} s and 32 took ${together.toFixed(1)} s, from submission to the last verdict`,
      },
    ];
  }).finally(() => model.close());
}
