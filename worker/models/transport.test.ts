import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import type { Resolver } from "@/lib/models/address-guard";
import { type ModelScript, startScriptedModel } from "@/test/scripted-model";
import { createModel } from ".";
import { createTransport } from "./transport";

// Every name resolves to loopback, so even a broken guard reaches only the servers that these tests start.
const toLoopback: Resolver = async () => [{ address: "127.0.0.1", family: 4 }];

async function start(script: ModelScript = [{ text: "Hello." }]) {
  const server = await startScriptedModel(script);
  onTestFinished(() => server.close());
  return { ...server, port: new URL(server.baseUrl).port };
}

function call(baseUrl: string, allowPrivate = false, transport = createTransport(toLoopback)) {
  const model = createModel(
    { provider: "openai-compatible", name: "m", baseUrl, allowPrivate },
    { transport, retries: 0 },
  );
  return model.call({ messages: [{ role: "user", text: "Hello." }] });
}

const PRIVATE = { failure: "rejected", message: expect.stringContaining("is a private address") };

afterEach(() => vi.unstubAllEnvs());

it.each(["models.test", "127.0.0.1", "2130706433", "0x7f.0.0.1", "[::ffff:127.0.0.1]"])(
  "does not connect a member to %s",
  async (host) => {
    const { port, requests } = await start();
    await expect(call(`http://${host}:${port}/v1`)).rejects.toMatchObject(PRIVATE);
    expect(requests).toEqual([]);
  },
);

it("connects an admin, and does not lend that connection to a member", async () => {
  const { port, requests } = await start();
  const transport = createTransport(toLoopback);
  expect((await call(`http://models.test:${port}/v1`, true, transport)).message.text).toBe("Hello.");
  await expect(call(`http://models.test:${port}/v1`, false, transport)).rejects.toMatchObject(PRIVATE);
  expect(requests).toHaveLength(1);
});

it("connects a member to a host and port that the operator lists, and to no other port", async () => {
  const [listed, other] = [await start(), await start()];
  vi.stubEnv("FAULTLINE_ALLOWED_MODEL_HOSTS", `gpu.test, Models.test:${listed.port}`);
  expect((await call(`http://models.test:${listed.port}/v1`)).message.text).toBe("Hello.");
  await expect(call(`http://models.test:${other.port}/v1`)).rejects.toMatchObject(PRIVATE);
  expect(other.requests).toEqual([]);
});

it.each([302, 307, 308])("does not follow a listed host's %i to a private address", async (status) => {
  const inner = await start();
  const outer = await start([{ status, headers: { location: `${inner.baseUrl}/chat/completions` } }]);
  vi.stubEnv("FAULTLINE_ALLOWED_MODEL_HOSTS", "models.test");
  await expect(call(`http://models.test:${outer.port}/v1`)).rejects.toThrow(`redirects to ${inner.baseUrl}`);
  expect(inner.requests).toEqual([]);
});
