import fs from "node:fs/promises";

const SYSTEM_FOLDERS = ["/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];

/** What a sandbox sees of the host. */
export interface HostView {
  folders: string[];
  /** Mounts inside those folders, which must each be made read-only. */
  mounts: string[];
  /** System folders that are links, with their targets. */
  links: [string, string][];
}

export async function readHostView(): Promise<HostView> {
  const view: HostView = { folders: [], mounts: [], links: [] };
  for (const folder of SYSTEM_FOLDERS) {
    const stats = await fs.lstat(folder).catch(() => null);
    if (stats?.isSymbolicLink()) view.links.push([folder, await fs.readlink(folder)]);
    else if (stats) view.folders.push(folder);
  }
  for (const line of (await fs.readFile("/proc/self/mountinfo", "utf8")).split("\n")) {
    const point = line
      .split(" ")[4]
      ?.replace(/\\(\d{3})/g, (_, code: string) => String.fromCharCode(parseInt(code, 8)));
    if (point && isShown(view, point)) view.mounts.push(point);
  }
  return view;
}

/** The real paths among these that a sandbox would otherwise show. */
export async function visibleAmong(view: HostView, paths: string[]): Promise<string[]> {
  const real = await Promise.all(paths.map((path) => fs.realpath(path).catch(() => "")));
  return real.filter((path) => isShown(view, path));
}

function isShown(view: HostView, path: string): boolean {
  return view.folders.some((folder) => path.startsWith(`${folder}/`));
}
