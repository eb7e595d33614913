import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { type Endpoint, PROVIDERS } from "@/lib/models/config";
import type { Message } from "@/lib/models/model";
import { type ModelScript, startScriptedModel } from "@/test/scripted-model";
import { BASH_TOOL } from "@/worker/agents/mini/commands";
import { createModel } from ".";

const KEY = "the-submitters-own-key";
const PRICE = { input: 3, cachedInput: 0.3, output: 15 };
const OPENING: Message[] = [
  { role: "system", text: "Be brief." },
  { role: "user", text: "List the files." },
];

async function setUp(script: ModelScript, endpoint: Partial<Endpoint> & Pick<Endpoint, "provider">) {
  const server = await startScriptedModel(script);
  onTestFinished(() => server.close());
  const waits: number[] = [];
  const model = createModel(
    { name: "house-model", baseUrl: server.baseUrl, apiKey: KEY, price: PRICE, allowPrivate: true, ...endpoint },
    { retries: 3, firstWaitMs: 1000, wait: async (milliseconds) => void waits.push(milliseconds) },
  );
  const call = (messages = OPENING, signal?: AbortSignal) => model.call({ messages, tools: [BASH_TOOL], signal });
  return { call, waits, requests: server.requests };
}

function stringsIn(value: unknown): unknown[] {
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [value];
}

afterEach(() => vi.unstubAllEnvs());

describe.each(PROVIDERS)("the %s provider", (provider) => {
  it("gives the reply's text and tool calls, and sends them back with their results", async () => {
    const { call, requests } = await setUp([{ text: "Looking.", command: "ls -a" }], { provider });
    const { message, finishReason } = await call();
    expect(message).toMatchObject({
      text: "Looking.",
      toolCalls: [{ name: "bash", arguments: '{"command":"ls -a"}' }],
    });
    expect(finishReason).toBe("tool_calls");
    expect(JSON.stringify(requests[0]?.headers)).toContain(KEY);

    const output = 'a "long" output\\ with\nlines, \0, é and 🦊 '.repeat(100);
    const history = [
      ...OPENING,
      message,
      { role: "tool", callId: message.toolCalls[0]!.id, name: "bash", text: output } as const,
    ];
    await call(history);
    await call(history);
    expect(stringsIn(requests[1]?.body)).toEqual(expect.arrayContaining(["Be brief.", "Looking.", output]));
    expect(requests[1]?.text).toContain("ls -a");
    expect(requests[2]?.text).toBe(requests[1]?.text);
  });

  it("bills cached tokens once, at the cached price", async () => {
    const tokens = { input: 1000, cached: 800, output: 100 };
    const { usage } = await (await setUp([{ tokens }], { provider })).call();
    expect(usage.tokens).toEqual(tokens);
    expect(usage.costUsd).toBeCloseTo((200 * 3 + 800 * 0.3 + 100 * 15) / 1e6, 12);
  });

  it("leaves a model with no known price unpriced", async () => {
    const { usage } = await (await setUp([{}], { provider, price: undefined })).call();
    expect(usage).toEqual({ tokens: { input: 1000, cached: 0, output: 100 }, costUsd: null });
  });

  it("retries a 429, a 5xx and a dropped connection, with back-off and Retry-After", async () => {
    const faults = [{ status: 429, headers: { "retry-after": "30" } }, { status: 503 }, { drop: "midway" as const }];
    const { call, waits } = await setUp([...faults, { text: "At last." }], { provider });
    expect((await call()).message.text).toBe("At last.");
    expect(waits.map((wait) => Math.floor(wait / 1000))).toEqual([30, 2, 4]);
  });

  it("gives up as unavailable when the faults go on", async () => {
    const { call, requests } = await setUp([{ drop: true }], { provider });
    await expect(call()).rejects.toMatchObject({ failure: "unavailable", message: expect.stringContaining("4 times") });
    expect(requests).toHaveLength(4);
  });

  it.each([
    [401, `Incorrect API key provided: ${KEY}`, "rejected"],
    [404, "The model `house-model` does not exist", "rejected"],
    [400, "API key not valid. Please pass a valid API key.", "rejected"],
    [400, "house-model is not a valid model ID", "rejected"],
    [429, "You exceeded your quota (insufficient_quota)", "rejected"],
    [400, "This model's maximum context length is 8192 tokens", "context_overflow"],
    [400, "prompt is too long: 210000 tokens > 200000 maximum", "context_overflow"],
    [400, "The input token count (1100000) exceeds the maximum", "context_overflow"],
    [400, "Something else is wrong", "unavailable"],
  ])("does not retry %i %s", async (status, message, failure) => {
    const { call, requests } = await setUp([{ status, message }], { provider });
    const shown = expect.stringContaining(message.replace(KEY, "[key removed]"));
    await expect(call()).rejects.toMatchObject({ failure, message: shown });
    expect(requests).toHaveLength(1);
  });

  it("never uses the host's own key", async () => {
    for (const name of ["OPENAI", "ANTHROPIC", "GOOGLE_GENERATIVE_AI", "OPENROUTER"])
      vi.stubEnv(`${name}_API_KEY`, "the-hosts-key");
    const { call, requests } = await setUp([{}], { provider, apiKey: undefined });
    await call();
    expect(requests).toHaveLength(1);
    expect(JSON.stringify(requests)).not.toContain("the-hosts-key");
  });

  it("stops when it is cancelled", async () => {
    const cancel = new AbortController();
    const { call, waits } = await setUp(() => new Promise(() => cancel.abort(new Error("Cancelled."))), { provider });
    await expect(call(OPENING, cancel.signal)).rejects.toThrow("Cancelled.");
    expect(waits).toEqual([]);
  });
});

it.each([
  { provider: "anthropic", name: "claude-sonnet-4-5" },
  { provider: "openrouter", name: "anthropic/claude-sonnet-4.5" },
] as const)("puts one cache marker on the last message for $name", async (endpoint) => {
  const { call, requests } = await setUp([{ command: "ls" }], endpoint);
  const { message } = await call();
  await call([...OPENING, message, { role: "tool", callId: message.toolCalls[0]!.id, name: "bash", text: "a.txt" }]);
  for (const { text, body } of requests) {
    expect(text.match(/cache_control/g)).toHaveLength(1);
    expect(JSON.stringify((body.messages as unknown[]).at(-1))).toContain('"cache_control":{"type":"ephemeral"}');
  }
});

it("bills Anthropic's cache writes at their own price", async () => {
  const tokens = { input: 1000, cached: 500, cacheWrite: 400, output: 100 };
  const { call } = await setUp([{ tokens }], { provider: "anthropic", name: "claude-sonnet-4-5", price: undefined });
  expect((await call()).usage.costUsd).toBeCloseTo((100 * 3 + 500 * 0.3 + 400 * 3.75 + 100 * 15) / 1e6, 12);
});

it("does not take a reply without usage for a free one", async () => {
  const { call } = await setUp([{ tokens: null }], { provider: "openai-compatible" });
  expect((await call()).usage.costUsd).toBeNull();
});

it("says so when the base URL leads to a web page", async () => {
  const { call } = await setUp([{ status: 200, headers: { "content-type": "text/html" } }], {
    provider: "openai-compatible",
  });
  await expect(call()).rejects.toMatchObject({ failure: "rejected", message: expect.stringContaining("web page") });
});

it.each([
  ["openai", "gpt-5", '"effort":"high"'],
  ["anthropic", "claude-sonnet-4-5", '"budget_tokens":16384'],
  ["anthropic", "claude-opus-4-6", '"effort":"high"'],
  ["google", "gemini-2.5-pro", '"thinkingBudget":16384'],
  ["google", "gemini-3-pro-preview", '"thinkingLevel":"high"'],
  ["openrouter", "openai/gpt-5", '"reasoning_effort":"high"'],
] as const)("passes the reasoning effort to %s's %s", async (provider, name, sent) => {
  const { call, requests } = await setUp([{}], { provider, name, reasoningEffort: "high" });
  await call();
  expect(requests[0]?.text).toContain(sent);
});
