import type { Snapshot, Workspace } from "@/lib/sandbox";
import { prepareWith, withFreshHost } from "@/test/sandbox-hosts";
import { type Figure, median } from "./figure";

const REPEATS = 9;
const WORKSPACE: Workspace = { root: "/workspace", exclude: [], honourGitignore: true, maxNewFileBytes: 2 ** 20 };

/** Equal files, a hundred to a folder. */
function tree(folders: number, fileBytes: number): string {
  const fill = `head -c ${100 * fileBytes} /dev/zero | split -b ${fileBytes} - $folder/file-`;
  return `echo '*.o' >.gitignore; for folder in $(seq ${folders}); do mkdir $folder; ${fill}; done`;
}

export default function measure(): Promise<Figure[]> {
  return withFreshHost("docker", async (host) => {
    async function stage(snapshot: Snapshot): Promise<number> {
      const start = performance.now();
      const sandbox = await host.start(snapshot, { cwd: WORKSPACE.root });
      await sandbox.track(WORKSPACE);
      const elapsed = performance.now() - start;
      await sandbox.dispose();
      return elapsed;
    }

    const small = await prepareWith(host, tree(1, 10_000));
    const large = await prepareWith(host, tree(50, 200_000));
    const times = { small: [] as number[], large: [] as number[] };
    for (let i = 0; i < REPEATS; i++) {
      times.small.push(await stage(small));
      times.large.push(await stage(large));
    }
    const [smallMs, largeMs] = [median(times.small), median(times.large)];
    return [
      {
        what: "Staging a prepared case in Docker, 1 GB against 1 MB",
        value: largeMs / smallMs,
        unit: "×",
        target: { atMost: 1.5 },
        detail: `${largeMs.toFixed(0)} ms for 5,000 files, ${smallMs.toFixed(0)} ms for 100; median of ${REPEATS}`,
      },
    ];
  });
}
