import { moduleNameOf } from "./source";
import type { Import } from "./summary";

/** The module that an import names, with leading dots resolved from the file that it stands in. */
export function absoluteModuleOf(
  { path, module, level }: Pick<Import, "path" | "module" | "level">,
  root: string,
): string {
  if (level === 0) return module;
  const own = moduleNameOf(path, root).split(".");
  const base = own.slice(0, own.length - level + (path.endsWith("/__init__.py") ? 1 : 0));
  return [...base, ...(module ? [module] : [])].join(".");
}
