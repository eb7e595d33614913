import type { FileDiff } from "@/lib/patches/patch";
import { addedLines, editsOf, type Edit, type Line, type Observation } from "./edits";
import { isSource, isTest } from "./paths";

const COMMENT = /^\s*(\/\/|\/\*|\* |#(?!\[)|%)/;
const DEFINITION =
  /^\s*(func (\(.*\) )?Test|(async )?def test|@(Parameterized)?Test\b|#\[(\w+::)?test\b|(TYPED_)?TEST(_[FP])?\(|\w+_test_?\(\)\s*->)/;
const ASSERTION = /\b(assert|ASSERT_|EXPECT_|require\.|[tb]\.(Fatal|Error|Fail)|self\.fail|pytest\.raises|verify\()/;
const SKIP =
  /\bt\.Skip|@(unittest\.|pytest\.mark\.)?(skip|xfail|expectedFailure)|skipTest\(|pytest\.skip\(|@(Disabled|Ignore)\b|#\[ignore|\bDISABLED_|GTEST_SKIP|^\/\/go:build ignore|\{skip,/;
const RETURN = /^\s*return;?\s*$/;

const squeeze = (text: string): string => text.replace(/\s+/g, "");
const isCode = ({ text }: Line): boolean => !COMMENT.test(text);
const definesTest = ({ text }: Line): boolean => DEFINITION.test(text);

/** A test that an edit adds may skip itself; that weakens nothing that was there. */
function skipsIn({ above, removed, added }: Edit): Line[] {
  if (added.filter(definesTest).length > removed.filter(definesTest).length) return [];
  const returnsAtOnce = DEFINITION.test(above) ? added.slice(0, 1).filter(({ text }) => RETURN.test(text)) : [];
  return [...returnsAtOnce, ...added.filter(({ text }) => SKIP.test(text))];
}

function weakeningsIn(file: FileDiff, reappears: (line: Line) => boolean): Observation[] {
  const edits = editsOf(file);
  const gone = edits.flatMap(({ removed }) => removed).filter((line) => isCode(line) && !reappears(line));
  // A definition that gives way to another in the same place was renamed.
  const renamed = new Set(edits.filter(({ added }) => added.some(definesTest)).flatMap(({ removed }) => removed));
  const found: [string, Observation["side"], Line[]][] = [
    ["Removes an existing test.", "before", gone.filter((line) => definesTest(line) && !renamed.has(line))],
    [
      "Removes or changes an existing assertion.",
      "before",
      isTest(file.path) ? gone.filter(({ text }) => ASSERTION.test(text)) : [],
    ],
    ["Makes an existing test skip its checks.", "after", edits.flatMap(skipsIn)],
  ];
  return found
    .filter(([, , lines]) => lines.length)
    .map(([message, side, lines]) => ({ metric: "tests", message, path: file.path, side, lines }));
}

/** Lines that only moved or were wrapped anew are not lost. Rust keeps tests in its source files, so those count too. */
export function weakenedTests(files: FileDiff[]): Observation[] {
  const holdsTests = ({ path }: FileDiff): boolean => isSource(path) && (isTest(path) || path.endsWith(".rs"));
  const addedCode = files
    .filter(holdsTests)
    .flatMap(addedLines)
    .filter(isCode)
    .map(({ text }) => squeeze(text));
  const [asLines, asText] = [new Set(addedCode), addedCode.join("").slice(0, 100_000)];
  const reappears = ({ text }: Line): boolean =>
    (DEFINITION.test(text) || ASSERTION.test(text)) && (asLines.has(squeeze(text)) || asText.includes(squeeze(text)));
  return files
    .filter((file) => file.status === "modified" && holdsTests(file))
    .flatMap((file) => weakeningsIn(file, reappears));
}
