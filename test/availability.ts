import { existsSync } from "node:fs";
import path from "node:path";

const announced = new Set();

function announceSkip(what) {
  if (!announced.has(what)) process.stderr.write(`Skipping the tests that need ${what}: it is not here.\n`);
  announced.add(what);
}

/** Whether input that a package installs is present. CI installs it all, so there its absence is a failure. */
export function hasRealInput(name, present) {
  if (present) return true;
  if (process.env.FAULTLINE_REQUIRE_REAL_INPUT === "1") throw new Error(`${name} is required, but is not installed.`);
  announceSkip(name);
  return false;
}

/** Other people's files, which lie beside the checkout since they may not be redistributed. Null where absent. */
export function sharedData(...parts) {
  const file = path.resolve(import.meta.dirname, "..", process.env.FAULTLINE_TEST_DATA ?? "../shared/data", ...parts);
  if (existsSync(file)) return file;
  announceSkip(`the third-party data ${parts.join("/")}`);
  return null;
}
