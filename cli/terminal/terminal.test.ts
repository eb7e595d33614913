import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { withProgress } from "./progress";
import { table } from "./table";
import { forTerminal, inert } from "./text";

const HOSTILE = "a\x1b]0;title\x07\x1b[2J\rb\x9b1m\u202ec";
const TERMINAL = { isTTY: true };

beforeEach(() => void vi.stubEnv("TERM", "xterm").stubEnv("NO_COLOR", undefined));
afterEach(() => void vi.unstubAllEnvs());

it("spells out what a terminal would obey", () => {
  expect(forTerminal(`${HOSTILE}\r\né\t`, TERMINAL)).toBe(
    "a\\u001b]0;title\\u0007\\u001b[2J\\u000db\\u009b1m\\u202ec\né\t",
  );
});

it("keeps the meaning of JSON", () => {
  const printed = inert(JSON.stringify({ name: HOSTILE }));
  expect(printed).toMatch(/^[ -~]+$/);
  expect(JSON.parse(printed)).toEqual({ name: HOSTILE });
});

it("colours verdicts only on a terminal, and not under NO_COLOR", () => {
  expect(forTerminal("1 PASS", TERMINAL)).toBe("1 \x1b[32mPASS\x1b[39m");
  expect(forTerminal("1 PASS", {})).toBe("1 PASS");
  vi.stubEnv("NO_COLOR", "1");
  expect(forTerminal("1 PASS", TERMINAL)).toBe("1 PASS");
});

it("lines up a table, in which no cell can forge a row", () => {
  const rows = [
    ["one\nforged", 7, "$12.00"],
    ["two", 450, "unpriced"],
  ];
  expect(table(["Case", "Steps", "Cost"], rows).split("\n")).toEqual([
    "Case        Steps      Cost",
    "one forged      7    $12.00",
    "two           450  unpriced",
  ]);
});

async function progressOutput(isTTY) {
  const written = [];
  const stderr = vi.spyOn(process, "stderr", "get").mockReturnValue({ isTTY, write: (text) => written.push(text) });
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  await withProgress(async (progress) => {
    for (let done = 0; done <= 1000; done++) progress("Reading\x1b[2J", done, 2000);
    vi.advanceTimersByTime(60_000);
  });
  stderr.mockRestore();
  return written;
}

it("draws a bar on a terminal, and erases it at the end", async () => {
  expect((await progressOutput(true)).slice(-2)).toEqual([
    `\r\x1b[2K${"█".repeat(12)}${"░".repeat(12)} 1000/2000  Reading\\u001b[2J`,
    "\r\x1b[2K",
  ]);
});

it("writes a few plain lines to a log", async () => {
  expect(await progressOutput(false)).toEqual(["0/2000  Reading\\u001b[2J\n", "1000/2000  Reading\\u001b[2J\n"]);
});
