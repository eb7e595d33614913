import { setFlagsFromString } from "node:v8";

const FLAGS = [
  // Optimising Prisma's query compiler, which is WebAssembly, takes tens of megabytes and saves no measurable time.
  "--no-wasm-dynamic-tiering",
  "--no-wasm-tier-up",
  // By default a heap may grow to four times its live size between collections.
  "--heap-growing-percent=30",
];

/** For a command that uses the database itself. It must come before the first query. */
export function keepMemoryLean(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
