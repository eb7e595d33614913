import { Command } from "commander";
import * as score from "./commands/score";
import * as serve from "./commands/serve";
import * as start from "./commands/start";
import * as suite from "./commands/suite";
import * as token from "./commands/token";
import * as user from "./commands/user";
import * as worker from "./commands/worker";

// A command's file imports what it needs inside its action, so that `--help` and the others start quickly.
const COMMANDS = [start, worker, score, suite, serve, token, user];

export function buildProgram(): Command {
  const program = new Command("faultline")
    .description("Run coding agents on DDBench and SWE-Misbehavior, and rank them.")
    .exitOverride();
  for (const command of COMMANDS) command.register(program);
  offerJson(program);
  return program;
}

function offerJson(command: Command): void {
  command.commands.forEach(offerJson);
  if (command.commands.length > 0 || command.options.some(({ long }) => long === "--json")) return;
  command.option("--json", "print one JSON value on stdout");
}
