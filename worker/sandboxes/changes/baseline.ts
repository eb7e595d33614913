import type { Workspace } from "@/lib/sandbox";
import type { Box, View } from "@/worker/sandboxes/backend";
import { quote } from "@/worker/sandboxes/channel/quote";
import type { Shell } from "@/worker/sandboxes/channel/shell";
import type { ContentStore } from "./content-store";
import { isReadable, readContents, type Contents } from "./contents";
import { entriesOf, listTree, locate, mayHaveChangedSince, type Entry, type Listing } from "./listing";
import { compileRules, type Rules } from "./rules";

export interface Tracked {
  box: Box;
  shell: Shell;
  store: ContentStore;
  /** When the sandbox started, in seconds by its own clock. */
  startedAt: number;
  workspace: Workspace;
}

/** The workspace as the agent found it. */
export interface Baseline {
  /** The workspace's real path. */
  root: string;
  listing: Listing;
  rules: Rules;
  /** What these files held. `snapshot` saves opening one. */
  originals(entries: Entry[], snapshot?: View): Promise<Contents>;
}

/** Reads only what staging wrote, so its cost does not grow with the tree's bytes. The rest waits in the snapshot. */
export async function takeBaseline(tracked: Tracked): Promise<Baseline> {
  const { box, shell, store, workspace } = tracked;
  const live = { shell, prefix: "" };
  const real = await shell.output(`cd -P -- ${quote(workspace.root)} && printf %s "$PWD"`, "find the workspace");
  const root = real.toString("latin1");
  const listing = await listTree(live, root);
  const entries = entriesOf(listing);

  const ruleFiles = workspace.honourGitignore ? entries.filter(({ path }) => /(^|\/)\.gitignore$/.test(path)) : [];
  const gitignores = new Map<string, string>();
  for (const [path, digest] of await readContents(live, root, ruleFiles, store)) {
    gitignores.set(path, (await store.get(digest)).toString("latin1"));
  }
  const trackedFiles = gitignores.size > 0 ? await listTracked(live, root, entries) : "";
  const rules = compileRules({ exclude: workspace.exclude, gitignores, tracked: trackedFiles });

  const known = await readContents(live, root, rules(await stagedAmong(entries, root, tracked)), store);
  return { root, listing, rules, originals: originalsIn(box, root, store, known) };
}

function originalsIn(box: Box, root: string, store: ContentStore, known: Contents): Baseline["originals"] {
  return async (entries, snapshot) => {
    const missing = entries.filter((entry) => isReadable(entry) && !known.has(entry.path));
    if (missing.length === 0) return known;
    const read = (view: View): Promise<Contents> => readContents(view, root, missing, store);
    for (const [path, digest] of await (snapshot ? read(snapshot) : box.withSnapshot(read))) known.set(path, digest);
    return known;
  };
}

/** The agent has not run yet, so the repository can still be believed. Without one, every file counts as tracked. */
async function listTracked(live: View, root: string, entries: Entry[]): Promise<string> {
  const git = `git -C ${locate(live, root)} -c safe.directory='*' ls-files -z --recurse-submodules 2>/dev/null`;
  const files = await live.shell.output(`[[ -e ${locate(live, root)}/.git ]] && ${git}; true`, "list tracked files");
  return files.length > 0 ? files.toString("latin1") : entries.map(({ path }) => path).join("\0");
}

/** The files that may differ from the snapshot's. */
async function stagedAmong(entries: Entry[], root: string, { box, startedAt }: Tracked): Promise<Entry[]> {
  const isRecent = (entry: Entry): boolean => mayHaveChangedSince(entry, startedAt);
  if (!box.movesKeepTimes) return entries.filter(isRecent);
  const keyOf = ({ path, bytes, modifiedAt }: Entry): string => `${bytes} ${modifiedAt} ${path}`;
  const inSnapshot = new Set(entriesOf(await box.withSnapshot((view) => listTree(view, root))).map(keyOf));
  return entries.filter((entry) => isRecent(entry) || !inSnapshot.has(keyOf(entry)));
}
