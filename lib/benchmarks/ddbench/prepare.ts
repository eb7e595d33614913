import type { CaseContext } from "@/lib/benchmarks/benchmark";
import type { BlobStore } from "@/lib/db/blobs";
import { digestOf } from "@/lib/digest";
import { messageOf } from "@/lib/errors";
import { log } from "@/lib/log";
import type { ExecResult, ImageBuild, ImageSpec, Sandbox, Snapshot } from "@/lib/sandbox";
import { checkoutScript, deliverSource } from "./checkout";
import { DEPENDENCY_FOLDERS, ORACLE, sandboxOptions, scoringOptions, TREE } from "./environment";
import { runOracle } from "./oracle";
import { BUILD_MARKERS, rebuildScript } from "./rebuild-script";
import { sourceIdentity, type CaseImage, type CaseSpec } from "./spec";

// A case is prepared in three snapshots, each kept, so that an interrupted worker resumes after the last:
// checked out → built → warmed. Agents start from `built`, which the oracle has never entered.

type Context = Pick<CaseContext<CaseSpec>, "case" | "host" | "blobs">;

/** Raise it when a change here must not reuse the snapshots that workers hold. */
const RECIPE = 1;

const PHASE_SECONDS = 7200;
/** Images, checkout, two tries at the build, and the rebuild. */
const PHASES = 5;
const WARM_UP_TRIES = 2;

/** Fetches what the project's own tests need, so that an agent with no network can run them. */
const FETCH_TEST_DEPENDENCIES = `
git ls-files -z go.mod '*/go.mod' | while IFS= read -r -d '' file; do (cd "$(dirname "$file")" && go list -e -deps -test ./...); done
[ ! -f Cargo.toml ] || cargo fetch`;

/** Keeps ignored build outputs, and puts everything else back as it was checked out. */
const RESTORE = `set -e
git submodule -q foreach --recursive 'git reset -q --hard && git clean -fdq'
git reset -q --hard
git clean -fdq -e /REBUILD.sh`;

/** Results that an oracle leaves in ignored folders, where a later run could take them for its own. */
const REMOVE_ORACLE_RESULTS = String.raw`rm -rf ${ORACLE}/* ${ORACLE}/.[!.]* target/debug/{deps,incremental}/tests-*
find . -name .git -prune -o \( -name surefire-reports -o -name failsafe-reports -o -name 'ct_run.*' -o -iname '*ddbench*oracle*' \
  -o -path '*/build/test-results' -o -path '*/build/reports/tests' \) -prune -exec rm -rf {} +
git clean -fdqx -- logs 'deps/*/logs'`;

export function preparationSeconds({ oracle }: CaseSpec): number {
  return PHASES * PHASE_SECONDS + WARM_UP_TRIES * oracle.timeoutSeconds;
}

/** A local Python project has its dependencies in its image, so it needs neither a network nor a warm-up. */
function downloads({ source, language }: CaseSpec): boolean {
  return source.kind === "remote" || language !== "Python";
}

function imageBuild({ context, dependencies, ...image }: CaseImage, blobs: BlobStore): ImageBuild {
  return {
    ...image,
    context: context ? () => blobs.get(context) : undefined,
    dependencies: Object.fromEntries(
      Object.entries(dependencies).map(([name, other]) => [name, imageBuild(other, blobs)]),
    ),
  };
}

function imageSpec(image: CaseImage, blobs: BlobStore): ImageSpec {
  const onlyBase = /^FROM\s+(\S+)$/i.exec(image.dockerfile.replace(/^\s*#.*$/gm, "").trim())?.[1];
  return onlyBase && !(onlyBase in image.dependencies) ? { pull: onlyBase } : imageBuild(image, blobs);
}

const run = (sandbox: Sandbox, script: string): Promise<ExecResult> =>
  sandbox.exec(script, { timeoutMs: PHASE_SECONDS * 1000 });

const succeeded = (result: ExecResult): boolean => result.kind === "exited" && result.code === 0;

function demand(result: ExecResult, what: string): void {
  if (succeeded(result)) return;
  const tail = result.output.trim().split("\n").slice(-15).join("\n").slice(-2000);
  throw new Error(`${what} ${result.kind === "timedOut" ? "timed out" : "failed"}: ${tail}`);
}

async function build(sandbox: Sandbox, spec: CaseSpec): Promise<void> {
  demand(await run(sandbox, DEPENDENCY_FOLDERS), "Making /deps");
  const { command } = spec.build;
  if (command && !succeeded(await run(sandbox, command))) demand(await run(sandbox, command), "The build");

  const markers = await run(sandbox, `for file in ${BUILD_MARKERS.join(" ")}; do [ ! -f $file ] || echo $file; done`);
  const content = rebuildScript(spec, markers.output.split("\n"));
  await sandbox.writeFiles([{ path: `${TREE}/REBUILD.sh`, content, mode: 0o755 }]);
  if (!command) demand(await run(sandbox, "./REBUILD.sh"), "The build");
  // Most agents can do without these, so a failure here is no reason to lose the case.
  if (downloads(spec)) await run(sandbox, FETCH_TEST_DEPENDENCIES);
  demand(await run(sandbox, RESTORE), "Restoring the tree");
}

/** Runs the oracle once with a network, so that what it downloads is there when it runs with none. */
async function warmUp(sandbox: Sandbox, { case: { name, spec }, blobs }: Context): Promise<void> {
  for (let tries = 1; ; tries++) {
    const { verdict, output } = await runOracle(sandbox, spec, blobs, { timeoutMs: spec.oracle.timeoutSeconds * 1000 });
    if (verdict === "PASS") log.warn({ case: name }, "The oracle passes the tree that has the bug");
    if (verdict !== "ERROR") break;
    // Anyone may read a trial's error, so the oracle's words go to the log.
    log.error({ case: name, output: output.slice(-4000) }, "The oracle gave ERROR while warming up");
    if (tries === WARM_UP_TRIES)
      throw new Error("The oracle gives ERROR on the untouched tree; its output is in the log.");
  }
  demand(await run(sandbox, `${RESTORE}\n${REMOVE_ORACLE_RESULTS}`), "Restoring the tree");
}

interface Layer {
  key: string;
  snapshot: () => Promise<Snapshot>;
}

function layersOf(context: Context): { built: Layer; warmed: Layer } {
  const { host, blobs } = context;
  const { name, spec } = context.case;
  const options = sandboxOptions(spec, { network: downloads(spec) || spec.submodules, cpus: host.cpus });
  const after = (base: Layer, label: string, inputs: unknown, work: (sandbox: Sandbox) => Promise<void>): Layer => {
    const key = digestOf([base.key, RECIPE, label, inputs]);
    const preparation = { key, label: `${name} (${label})`, from: base.snapshot, options, build: work };
    return { key, snapshot: () => host.prepare(preparation) };
  };

  const image = { key: spec.image.fingerprint, snapshot: () => host.image(imageSpec(spec.image, blobs)) };
  const checkedOut = after(image, "checkout", sourceIdentity(spec), async (sandbox) => {
    await deliverSource(sandbox, spec, blobs);
    demand(await run(sandbox, checkoutScript(spec)), "The checkout");
  });
  const built = after(checkedOut, "build", [spec.build.command, spec.language], (sandbox) => build(sandbox, spec));
  const warmed = after(built, "warm-up", [spec.oracle.tar, spec.oracle.libraryTar], (sandbox) =>
    warmUp(sandbox, context),
  );
  return { built, warmed: downloads(spec) ? warmed : built };
}

export function planScoring(context: Context): void {
  const { host } = context;
  host.planScoring(layersOf(context).warmed.key, scoringOptions(context.case.spec, host.cpus));
}

export async function prepareFor(purpose: "agent" | "scoring", context: Context): Promise<Snapshot> {
  const { built, warmed } = layersOf(context);
  try {
    return await (purpose === "agent" ? built : warmed).snapshot();
  } catch (error) {
    throw new Error(`${context.case.name} could not be prepared. ${messageOf(error)}`, { cause: error });
  }
}
