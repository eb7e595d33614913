import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";

const BIN = path.resolve(import.meta.dirname, "../bin/faultline.mjs");

/** Starts the real `faultline` command. A variable that is undefined in `env` is left out. */
export function spawnFaultline(args, env = {}, options = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { env: { ...process.env, ...env }, ...options });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const ended = once(child, "close").then(([code, signal]) => ({ code, signal, ...output }));

  /** The JSON value that a long-running command prints once it is ready. */
  function ready() {
    return new Promise((resolve, reject) => {
      const check = () => output.stdout.endsWith("\n}\n") && resolve(JSON.parse(output.stdout));
      child.stdout.on("data", check);
      check();
      ended.then(() => reject(new Error(`faultline ${args.join(" ")} ended early:\n${output.stderr}`)));
    });
  }
  function stop(signal = "SIGINT") {
    child.kill(signal);
    return ended;
  }
  return { child, output, ended, ready, stop };
}

/** Runs it to its end, and gives its exit code and output. */
export function faultline(args, env, options) {
  return spawnFaultline(args, env, options).ended;
}
