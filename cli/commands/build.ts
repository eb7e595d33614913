import type { Command } from "commander";

/** The step of `start` that packing needs alone. */
export function register(program: Command): void {
  program.command("build", { hidden: true }).action(async () => {
    const { ensureSiteIsBuilt } = await import("@/cli/startup/build");
    await ensureSiteIsBuilt();
  });
}
