// Runs a command in a process namespace of its own, with limits. Tests that kill processes cannot reach any
// outside it, can see exactly which are left, and leave none behind.
import { spawnSync } from "node:child_process";

const LONGEST_SECONDS = 3600;
const LARGEST_FILE_BYTES = 4 * 2 ** 30;

const asUser = process.getuid?.() === 0 ? [] : ["--user", "--map-current-user"];
const enclosure = [...asUser, "--pid", "--fork", "--kill-child", "--mount-proc"];
const limits = ["prlimit", `--cpu=${LONGEST_SECONDS}`, `--fsize=${LARGEST_FILE_BYTES}`, "--core=0"];

if (spawnSync("unshare", [...enclosure, "true"]).status === 0) {
  // Bash stays as the first process, and reaps the orphans.
  const command = [
    "bash",
    "-c",
    '"$@"; exit',
    "enclosed",
    "timeout",
    "--foreground",
    LONGEST_SECONDS,
    ...process.argv.slice(2),
  ];
  const env = { ...process.env, FAULTLINE_ENCLOSED: "1" };
  process.exitCode = spawnSync("unshare", [...enclosure, ...limits, ...command], { stdio: "inherit", env }).status ?? 1;
} else {
  console.error("Skipping the fault tests: this machine does not allow a process namespace.");
  process.exitCode = process.env.FAULTLINE_REQUIRE_REAL_INPUT === "1" ? 1 : 0;
}
