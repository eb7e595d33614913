import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { version } from "@/package.json";
import { faultline } from "@/test/process";
import { buildProgram } from "./program";

function commandsUnder(parent, words = []) {
  return parent
    .createHelp()
    .visibleCommands(parent)
    .filter((command) => parent.commands.includes(command))
    .flatMap((command) => {
      const name = [...words, command.name()];
      return command.commands.length > 0 ? commandsUnder(command, name) : [[name.join(" "), command]];
    });
}

const COMMANDS = commandsUnder(buildProgram());
const MANUAL = readFileSync(new URL("../docs/cli.md", import.meta.url), "utf8");

it.each(COMMANDS)("describes `%s`, offers --json for it, and has it in the manual", (name, command) => {
  expect(command.description()).not.toBe("");
  expect(command.helpInformation()).toContain("--json");
  expect(MANUAL).toMatch(new RegExp(`\`${name}[ \`]`));
});

it("prints its version", async () => {
  expect(await faultline(["--version"])).toMatchObject({ code: 0, stdout: `${version}\n` });
});

it("answers bad usage with exit code 2, and with JSON if asked", async () => {
  const { code, stdout, stderr } = await faultline(["run", "run.yaml", "--wiat", "--json"]);
  expect([code, JSON.parse(stdout).error.code]).toEqual([2, "invalid_input"]);
  expect(stderr).toContain("Did you mean --wait?");
});

it("says what to do when no instance is running", async () => {
  const env = { FAULTLINE_DATA_DIR: "/nonexistent/faultline", FAULTLINE_URL: undefined };
  const { code, stdout, stderr } = await faultline(["runs"], env);
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toContain("Start it with `faultline start`");
});

it("logs a server's last words as JSON when asked", async () => {
  const { code, stderr } = await faultline(["worker"], { FAULTLINE_LOG_FORMAT: "json", DATABASE_URL: "mysql://x" });
  expect([code, JSON.parse(stderr).msg]).toEqual([2, expect.stringContaining("DATABASE_URL must look like")]);
});
