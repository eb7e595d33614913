// Brings a clone up to date: dependencies, then the database client. Needs nothing but Node.js, and skips what is done.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

const OLDEST_NODE = [20, 19];
const root = path.resolve(import.meta.dirname ?? ".", "..");

function fail(message) {
  console.error(`faultline: ${message}`);
  process.exit(2);
}

function unlessDone({ stamp, inputs, notice, command }) {
  const hash = createHash("sha256");
  for (const input of inputs) hash.update(readFileSync(path.join(root, input)));
  const digest = hash.digest("hex");
  const stampFile = path.join(root, stamp);
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === digest) return;

  console.error(notice);
  const [program, ...args] = command;
  const env = { ...process.env, CHECKPOINT_DISABLE: "1", PRISMA_HIDE_UPDATE_MESSAGE: "1" };
  const { status } = spawnSync(program, args, { cwd: root, env, stdio: ["ignore", process.stderr, process.stderr] });
  if (status !== 0) fail(`\`${command.join(" ")}\` failed; the lines above say why.`);
  writeFileSync(stampFile, digest);
}

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < OLDEST_NODE[0] || (major === OLDEST_NODE[0] && minor < OLDEST_NODE[1])) {
  fail(`Node.js ${OLDEST_NODE.join(".")} or later is needed; this is ${process.versions.node}.`);
}

unlessDone({
  stamp: "node_modules/.faultline-lockfile",
  inputs: ["package-lock.json"],
  notice: "Installing dependencies, which takes a minute or two…",
  command: ["npm", "ci", "--include=dev", "--ignore-scripts", "--loglevel=error"],
});
unlessDone({
  stamp: "lib/db/generated/.faultline-schema",
  inputs: ["package-lock.json", ...readdirSync(path.join(root, "prisma/schema")).map((file) => `prisma/schema/${file}`)],
  notice: "Generating the database client…",
  command: [process.execPath, "node_modules/prisma/build/index.js", "generate", "--no-hints"],
});
