import { expect, it } from "vitest";
import { foldedLines, plainLine, terminalLines } from "./terminal";

const plain = (text, isOutput = true) => terminalLines(text, isOutput).map(plainLine);

it("carries a colour across lines", () => {
  expect(terminalLines("\x1b[1;31mFAIL\nagain\x1b[0m ok\n", true)).toMatchObject([
    [{ text: "FAIL", colour: "red", bold: true }],
    [
      { text: "again", colour: "red" },
      { text: " ok", colour: undefined },
    ],
  ]);
});

it("drops links, titles and cursor moves, and lets nothing be hidden or overwritten", () => {
  const link = "\x1b]8;;http://example.org\x1b\\click\x1b]8;;\x07";
  expect(plain(`\x1b]0;title\x07${link}\x1b[2J\x1b[8m hidden\rFAIL\b\x1b\u202e`)).toEqual([
    "click hidden",
    "FAIL␈␛<U+202E>",
  ]);
});

it("shows the escapes in a command as they were typed", () => {
  expect(plain("printf '\x1b[31m'\r", false)).toEqual(["printf '␛[31m'␍"]);
});

it("gives up on colours, and not on text, when there are thousands", () => {
  expect(terminalLines("\x1b[31ma\x1b[32mb".repeat(2000), true)).toEqual([[{ text: "ab".repeat(2000) }]]);
});

it("folds to the ends and around a line of note", () => {
  expect(foldedLines(100, [50], 6)).toEqual([0, 1, 48, 49, 50, 51, 52, 98, 99]);
  expect(foldedLines(3, [], 6)).toEqual([0, 1, 2]);
});
