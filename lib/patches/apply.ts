import type { Sandbox } from "@/lib/sandbox";

const TIMEOUT_MS = 600_000;
const FOLDER = "/tmp/.apply";
const REJECTED = 1;

// The first try uses an empty repository that turns off every conversion, so that bytes go in as they are. A patch that
// `git diff` made elsewhere may instead count on the tree's own line-ending rules, which the second try follows.
const SCRIPT = `
trap 'rm -rf ${FOLDER}' EXIT
git --version >/dev/null && mkdir -p ${FOLDER}/git/{objects,refs} || exit 2
git --git-dir=${FOLDER}/git --work-tree=. apply --whitespace=nowarn ${FOLDER}/patch 2>${FOLDER}/errors && exit
[ -e .git ] && git -c safe.directory='*' apply --whitespace=nowarn ${FOLDER}/patch 2>/dev/null && exit
cat ${FOLDER}/errors
exit ${REJECTED}`;

/**
 * Applies all of a patch or none of it, with no three-way merge. A blank patch counts as applied. Git refuses paths that
 * leave `root`, go through a link or enter `.git`. Throws if git itself cannot be run.
 */
export async function applyPatch(
  sandbox: Sandbox,
  root: string,
  patch: Buffer | string,
): Promise<{ applied: boolean; output: string }> {
  if (!/\S/.test(patch.toString())) return { applied: true, output: "" };
  await sandbox.writeFiles([
    { path: `${FOLDER}/patch`, content: patch },
    { path: `${FOLDER}/git/HEAD`, content: "ref: refs/heads/main\n" },
    { path: `${FOLDER}/git/info/attributes`, content: "* -text -eol -crlf -filter -ident -working-tree-encoding\n" },
  ]);
  const result = await sandbox.exec(SCRIPT, { cwd: root, timeoutMs: TIMEOUT_MS });
  if (result.kind === "timedOut" || result.code > REJECTED) {
    throw new Error(`git apply could not be run: ${result.output.trim() || "it timed out"}`);
  }
  return { applied: result.code === 0, output: result.output };
}
