import { log } from "@/lib/log";
import type { Extraction, FileDiff } from "@/lib/patches/patch";
import { takeBaseline, type Tracked } from "./baseline";
import { extractPatch } from "./extract";
import { watchOutside } from "./outside";
import { followSteps } from "./step-changes";

export interface Tracker {
  sinceLast(): Promise<FileDiff[]>;
  /** `hangUp` is called before the sandbox is stopped. */
  extract(hangUp: () => void): Promise<Extraction>;
}

export async function trackChanges(tracked: Tracked): Promise<Tracker> {
  const baseline = await takeBaseline(tracked);
  const changesOutside = await watchOutside(tracked, baseline);
  const stepChanges = followSteps(tracked, baseline);
  let queue: Promise<FileDiff[]> = Promise.resolve([]);

  return {
    sinceLast() {
      // An agent can break the programs that this relies on. That costs a step's diff, and must not cost the trial.
      return (queue = queue.then(stepChanges).catch((error: unknown) => {
        log.debug({ err: error }, "A step's changes could not be read");
        return [];
      }));
    },
    async extract(hangUp) {
      await queue;
      hangUp();
      return tracked.box.withFinal(async (final, snapshot) => ({
        ...(await extractPatch(tracked, baseline, final, snapshot)),
        outside: await changesOutside(final, snapshot),
      }));
    },
  };
}
