import { CommanderError } from "commander";
import { log } from "@/lib/log";
import { EXIT, printError } from "./output";
import { buildProgram } from "./program";

try {
  await buildProgram().parseAsync();
} catch (error) {
  // Commander has said what was wrong with the usage already.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.error;
  else {
    log.debug({ err: error }, "The command failed");
    printError(error, process.argv.includes("--json"));
    process.exitCode = EXIT.error;
  }
}
