import fs from "node:fs/promises";
import path from "node:path";
import { sha256 } from "@/lib/digest";
import type { Preparation, Sandbox, SandboxHost, SandboxOptions, Snapshot } from "@/lib/sandbox";
import type { Backend, Prepared, SandboxLimits } from "./backend";
import { limitsFromEnv } from "./limits";
import { createOnce } from "./once";
import { newFolderName, orphanedFolders } from "./owned-folders";
import { openSandbox, type SandboxSetup } from "./sandbox";
import { SPARE_TIMES, Spares, type SpareTimes } from "./spares";

type Opening = ReturnType<typeof openSandbox>;

export interface HostOptions {
  instance: string;
  worker: string;
  /** Workers on one machine share it. */
  cacheDir: string;
  /** Host paths that no sandbox may show, besides the checkout and `cacheDir`. */
  mask?: string[];
  /** Default: from the FAULTLINE_SANDBOX_* variables. */
  limits?: Partial<SandboxLimits>;
  spareTimes?: SpareTimes;
  /** Called whenever the set of things being built or waited for changes. */
  onPreparing?: (labels: string[]) => void;
}

export interface Owner {
  trial?: string;
}

export interface ManagedHost extends SandboxHost {
  /** The folders of this machine that sandboxes need room in. */
  readonly folders: string[];
  prepare(preparation: Preparation, owner?: Owner): Promise<Snapshot>;
  start(snapshot: Snapshot, options: SandboxOptions, owner?: Owner): Promise<Sandbox>;
  planScoring(key: string, options: SandboxOptions, owner?: Owner): void;
  /** What `planScoring` has started for trials. */
  readonly spares: Pick<Spares, "keepForScoring" | "drop">;
  /** Removes this instance's sandboxes that belong to neither a listed worker nor this one. Returns how many. */
  removeOrphans(liveWorkerIds: string[]): Promise<number>;
  /** Newest first. */
  listPrepared(): Promise<Prepared[]>;
  /** Removes what no sandbox uses, and returns it. With no `filter`, agents' tools go too. */
  prune(filter?: (prepared: Prepared) => boolean): Promise<Prepared[]>;
  /** Disposes the sandboxes that are still there. */
  close(): Promise<void>;
}

export function manageHost(backend: Backend, { worker, cacheDir, ...hostOptions }: HostOptions): ManagedHost {
  const limits = { ...limitsFromEnv(backend.memoryBytes), ...hostOptions.limits };
  const once = createOnce(path.join(cacheDir, "locks", backend.kind), hostOptions.onPreparing);
  const scratchParent = path.join(cacheDir, "scratch");
  const open = new Set<Promise<Sandbox>>();
  const spares = new Spares(backend, limits, hostOptions.spareTimes ?? SPARE_TIMES);
  let closed = false;

  async function openSpareOrFresh(snapshot: Snapshot, setup: SandboxSetup, trial?: string): Opening {
    const spare = trial ? await spares.take(trial, snapshot, setup.options) : null;
    const opened = spare && (await openSandbox(spare, setup).catch(() => null));
    return opened ?? openSandbox(await backend.start(snapshot, setup.options, limits, trial), setup);
  }

  function start(snapshot: Snapshot, options: SandboxOptions, owner?: Owner): Opening {
    if (closed) return Promise.reject(new Error("The worker is stopping."));
    const scratch = path.join(scratchParent, newFolderName(worker));
    const onDisposed = (): void => void open.delete(starting);
    const starting = openSpareOrFresh(snapshot, { options, limits, scratch, once, onDisposed }, owner?.trial);
    open.add(starting);
    starting.catch(onDisposed);
    return starting;
  }

  function prepare({ key, label, from, options, build }: Preparation, owner?: Owner): Promise<Snapshot> {
    const id = sha256(key);
    async function make(): Promise<Snapshot> {
      const sandbox = await start(await from(), options, owner);
      try {
        await build(sandbox);
        return await sandbox.save(id, label);
      } finally {
        await sandbox.dispose();
      }
    }
    return once(id, label, () => backend.findPrepared(id), make);
  }

  async function listPrepared(): Promise<Prepared[]> {
    return (await backend.listPrepared()).sort((a, b) => b.createdAt.getTime() - a.createdAt.getTime());
  }

  return {
    kind: backend.kind,
    cpus: backend.cpus,
    folders: backend.folder ? [cacheDir, backend.folder] : [cacheDir],
    image: (spec) => backend.image(spec, once),
    prepare,
    start,
    planScoring(key, options, { trial } = {}) {
      if (trial && backend.copiesOnWrite && !closed) spares.plan(trial, sha256(key), options);
    },
    spares,
    listPrepared,
    async removeOrphans(liveWorkerIds) {
      const live = [worker, ...liveWorkerIds];
      for (const name of await orphanedFolders(scratchParent, live)) {
        await fs.rm(path.join(scratchParent, name), { recursive: true, force: true });
      }
      return backend.removeOrphans(live);
    },
    async prune(filter) {
      const removed: Prepared[] = [];
      for (const prepared of await listPrepared()) {
        if ((filter?.(prepared) ?? true) && (await backend.removePrepared(prepared))) removed.push(prepared);
      }
      if (!filter) await backend.removeTools();
      return removed;
    },
    async close() {
      closed = true;
      await Promise.allSettled([...open].map(async (sandbox) => (await sandbox).dispose()));
      await spares.close();
      await backend.close();
    },
  };
}
