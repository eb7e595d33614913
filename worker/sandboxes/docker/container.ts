import type { Socket } from "node:net";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type Docker from "dockerode";
import { KEEPER } from "@/worker/sandboxes/backend";
import { ByteReader } from "@/worker/sandboxes/channel/byte-reader";
import { withStderr, type Pipe } from "@/worker/sandboxes/channel/pipe";
import { Shell } from "@/worker/sandboxes/channel/shell";
import { ask, CONFLICT, LABELS, NOT_FOUND, type Client } from "./client";

const FRAME_HEADER_BYTES = 8;
const STDERR = 2;

export async function startContainer(
  { docker, instance, worker }: Client,
  options: Docker.ContainerCreateOptions,
): Promise<Docker.Container> {
  const creating = docker.createContainer({
    ...options,
    Entrypoint: KEEPER,
    Cmd: [],
    User: "0:0",
    WorkingDir: "/",
    OpenStdin: true,
    Healthcheck: { Test: ["NONE"] },
    Labels: { ...options.Labels, [LABELS.instance]: instance, [LABELS.worker]: worker },
    HostConfig: { ...options.HostConfig, Init: false, LogConfig: { Type: "none", Config: {} } },
  });
  const container = await ask("create a container", creating);
  try {
    await ask("start a container", container.start());
    return container;
  } catch (error) {
    await removeContainer(container).catch(() => {});
    throw error;
  }
}

export async function removeContainer(container: Docker.Container): Promise<void> {
  await ask("remove a container", container.remove({ force: true, v: true }), NOT_FOUND, CONFLICT);
}

/** A container in which only our own scripts run. */
export interface Helper {
  shell: Shell;
  remove(): Promise<void>;
}

export async function startHelper(client: Client, image: string, config: Docker.HostConfig = {}): Promise<Helper> {
  const HostConfig = { ...config, NetworkMode: "none" };
  const container = await startContainer(client, { Image: image, NetworkDisabled: true, HostConfig });
  const shell = new Shell((argv) => spawnIn(container, argv));
  return {
    shell,
    remove() {
      shell.close();
      return removeContainer(container);
    },
  };
}

export async function spawnIn(container: Docker.Container, argv: string[]): Promise<Pipe> {
  const streams = { AttachStdin: true, AttachStdout: true, AttachStderr: true };
  const exec = await ask("run a command", container.exec({ Cmd: argv, ...streams }));
  const socket = await ask("run a command", exec.start({ hijack: true, stdin: true }));
  (socket as Partial<Socket>).setNoDelay?.(true);
  const reader = new ByteReader(socket);
  let stderr = "";

  // Dockerode's own demultiplexer ignores backpressure, and would hold a whole archive in memory.
  async function* frames(): AsyncIterable<Buffer> {
    for (let header; (header = await reader.bytes(FRAME_HEADER_BYTES));) {
      const data = await reader.bytes(header.readUInt32BE(4));
      if (!data) return;
      if (header[0] === STDERR) stderr = withStderr(stderr, data);
      else yield data;
    }
  }
  const stdout = Readable.from(frames(), { objectMode: false });
  const drained = new Promise((resolve) => stdout.on("close", resolve));
  let closed = false;

  return {
    stdin: socket,
    stdout,
    async ended() {
      await drained;
      // The stream can end a moment before the daemon has the exit code.
      for (let delay = 5; !closed && delay < 30_000; delay *= 2) {
        const { Running, ExitCode } = await ask("read an exit code", exec.inspect());
        if (!Running) return { code: ExitCode ?? 137, stderr };
        await sleep(delay);
      }
      return { code: 137, stderr: stderr || "the connection to Docker was lost" };
    },
    close() {
      closed = true;
      socket.destroy();
      stdout.destroy();
    },
  };
}
