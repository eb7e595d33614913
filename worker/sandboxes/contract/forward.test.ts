import { once } from "node:events";
import http from "node:http";
import { describe, expect, it, vi } from "vitest";
import { outputOf, sandboxKinds, startSandbox, useSandboxHost } from "@/test/sandboxes";

const limits = { memoryBytes: 512 * 2 ** 20, processes: 256 };
const CONNECT = "exec 3<>/dev/tcp/127.0.0.1/7000";

describe.each(sandboxKinds)("a forwarded port in the %s sandbox", (kind) => {
  const host = useSandboxHost(kind, { limits });

  it("carries large parallel connections both ways, with half-close", async () => {
    const sandbox = await startSandbox(host());
    await sandbox.forward(7000, (socket) => socket.pipe(socket));
    const client = `
import os, socket
from concurrent.futures import ThreadPoolExecutor
def echo(_):
    data, peer = os.urandom(1_500_000), socket.create_connection(("127.0.0.1", 7000))
    peer.sendall(data)
    peer.shutdown(socket.SHUT_WR)
    return peer.makefile("rb").read() == data
print(sum(ThreadPoolExecutor(8).map(echo, range(8))))`;
    expect(await outputOf(sandbox, `python3 -c '${client}'`)).toBe("8\n");
  });

  it("serves HTTP, and passes on the first bytes before the rest is written", async () => {
    const sandbox = await startSandbox(host());
    const server = http.createServer();
    await sandbox.forward(7000, (socket) => server.emit("connection", socket));
    const request = `${CONNECT}; printf 'GET / HTTP/1.0\\r\\n\\r\\n' >&3
      until [[ $line == first ]]; do read -r line <&3; done; touch /tmp/first; cat <&3`;
    const reply = outputOf(sandbox, request);

    const [, response] = (await once(server, "request")) as [unknown, http.ServerResponse];
    response.write("first\n");
    await outputOf(sandbox, "until [ -e /tmp/first ]; do sleep 0.02; done");
    response.end("rest");
    expect(await reply).toBe("rest");
  });

  it("holds back a connection that nobody reads, and no other", async () => {
    const sandbox = await startSandbox(host());
    const onConnection = vi.fn().mockImplementationOnce(() => {});
    await sandbox.forward(
      7000,
      onConnection.mockImplementation((socket) => socket.end("second")),
    );
    await outputOf(sandbox, `${CONNECT}; head -c 50000000 /dev/zero >&3 &`);
    await vi.waitFor(() => expect(onConnection.mock.calls[0]?.[0].readableLength).toBeGreaterThan(0), 60_000);

    expect(await outputOf(sandbox, `${CONNECT}; cat <&3`)).toBe("second");
    expect(onConnection.mock.calls[0]?.[0].readableLength).toBeLessThanOrEqual(256 * 1024);
  });

  it("listens again after the relay is killed, and says when the port is taken", async () => {
    const sandbox = await startSandbox(host());
    await sandbox.forward(7000, (socket) => socket.end("hello"));
    await expect(sandbox.forward(7000, () => {})).rejects.toThrow(/port 7000.*in use/);

    await outputOf(sandbox, "pkill -9 relay");
    const retry = `until [[ $({ ${CONNECT}; cat <&3; } 2>/dev/null) == hello ]]; do sleep 0.02; done; echo again`;
    expect(await outputOf(sandbox, retry)).toBe("again\n");
  });
});
