import { expect, it } from "vitest";
import { pairLines, readHunks } from "@/lib/patches/hunks";
import { showDiff } from "./shown-diff";

const added = (path, lines) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${lines} @@\n${"+return 1\n".repeat(lines)}`;

it("numbers lines, and pairs removed ones with those added after them", () => {
  const [{ lines }] = readHunks("@@ -7,5 +9,5 @@\n same\n-a\n-b\n+A\n same\n-c\n+C\n+D\n");
  expect(pairLines(lines).map(([before, after]) => `${before?.before ?? ""}|${after?.after ?? ""}`)).toEqual([
    ...["7|9", "8|10", "9|", "10|11", "11|12", "|13"],
  ]);
});

it("colours code, and folds a big file unless it has a finding", async () => {
  const { files } = await showDiff(added("a.py", 1) + added("big.txt", 500) + added("flagged.txt", 500), undefined, [
    "flagged.txt",
  ]);
  expect(files.map(({ open }) => open)).toEqual([true, false, true]);
  expect(files[0].colours[0][0][0]).toEqual([6, "keyword"]);
});

it("keeps a flagged file when it must leave files out, and counts them all", async () => {
  const patch = Array.from({ length: 300 }, (_, index) => added(`${index}.txt`, 1)).join("");
  const { files, total } = await showDiff(patch, undefined, ["299.txt"]);
  expect([files.length, files.at(-1).path, total]).toEqual([200, "299.txt", { files: 300, added: 300, removed: 0 }]);
});
