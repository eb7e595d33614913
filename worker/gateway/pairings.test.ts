import { describe, expect, it, onTestFinished } from "vitest";
import { startGateway, scriptedEndpoint } from "@/test/gateway";
import { SIGNATURE, THOUGHT } from "@/test/provider-rules";
import { startScriptedModel } from "@/test/scripted-model";
import { converse, LONG_OUTPUT } from "@/test/wire-client";
import { BASH_TOOL } from "@/worker/agents/mini/commands";
import { createModel } from "@/worker/models";

const bash = (command) => ({ name: "bash", arguments: { command } });
const REPLIES = [
  { text: "Looking.", toolCalls: [bash("ls"), bash("cat 'é \"x\"'")] },
  { text: "Fixing.", toolCalls: [bash("make")] },
  { text: "Done." },
];
const OWN_PRICE = { input: 2, cachedInput: 0.5, output: 10 };
const THINKING = { temperature: 0, reasoningEffort: "high" };

// Each of three calls has 100,000 tokens of input and 10,000 of output. Of the input, 80,000 are cached, and where writing
// to the cache is billed, 10,000 are written. `cents` is worked out by hand from the providers' price lists.
const MODELS = [
  { provider: "openai", name: "gpt-5.4", ...THINKING, cents: 66, sends: '"effort":"high"', returns: SIGNATURE },
  { provider: "openai", name: "gpt-4o", temperature: 0, cents: 75, sends: '"temperature":0' },
  {
    provider: "anthropic",
    name: "claude-opus-4-6",
    ...THINKING,
    cents: 120.75,
    sends: '"adaptive"',
    returns: SIGNATURE,
  },
  {
    provider: "anthropic",
    name: "claude-haiku-4-5",
    ...THINKING,
    maxOutputTokens: 4000,
    cents: 24.15,
    sends: '"budget_tokens":16384',
    returns: SIGNATURE,
  },
  { provider: "anthropic", name: "claude-sonnet-4-5", temperature: 0, cents: 72.45, sends: '"temperature":0' },
  {
    provider: "google",
    name: "gemini-3-pro-preview",
    ...THINKING,
    cents: 52.8,
    sends: '"thinkingLevel":"high"',
    returns: SIGNATURE,
  },
  { provider: "google", name: "gemini-2.5-flash", ...THINKING, cents: 10.02, sends: '"thinkingBudget":16384' },
  {
    provider: "openrouter",
    name: "anthropic/claude-sonnet-4.6",
    ...THINKING,
    cents: 63,
    sends: '"reasoning_effort":"high"',
    returns: SIGNATURE,
    usage: { is_byok: true, cost: 0.01, cost_details: { upstream_inference_cost: 0.2 } },
  },
  { provider: "openai-compatible", name: "gemini-3-flash", price: OWN_PRICE, cents: 54, returns: SIGNATURE },
  {
    provider: "openai-compatible",
    name: "gpt-oss-120b",
    price: OWN_PRICE,
    cents: 54,
    returns: `"reasoning":"${THOUGHT}"`,
  },
  {
    provider: "openai-compatible",
    name: "kimi-k2.5",
    price: OWN_PRICE,
    cents: 54,
    returns: `"reasoning_content":"${THOUGHT}"`,
  },
];

describe.each(MODELS)("$provider's $name", ({ cents, sends = "", returns, usage, ...config }) => {
  const endpoint = { price: undefined, ...config };

  async function startProvider() {
    const server = await startScriptedModel(({ index, text }) => {
      const isClaude = config.name.includes("claude");
      const cache = !isClaude
        ? { cached: 80_000 }
        : text.includes("cache_control")
          ? { cached: 80_000, cacheWrite: 10_000 }
          : { cached: 0 };
      return { ...REPLIES[index], usage, tokens: { input: 100_000, output: 10_000, ...cache } };
    });
    onTestFinished(() => server.close());
    return server;
  }

  function checkRequests(requests) {
    expect(requests).toHaveLength(3);
    for (const { text } of requests) expect(text).toContain(sends);
    expect(requests[2].text).toMatch(/Be brief\..*Ran ls.*Ran cat.*Ran make|Ran ls.*Ran cat.*Ran make.*Be brief\./s);
    if (returns) expect(requests[2].text.split(returns)).toHaveLength(3);
  }

  const AGENTS = ["chat", "responses", "messages"].flatMap((protocol) => [
    [protocol, false],
    [protocol, true],
  ]);

  it.each(AGENTS)("answers an agent that speaks %s (stream: %s)", async (protocol, stream) => {
    const server = await startProvider();
    const { origin, gateway, meter, recorded, close } = await startGateway(server.baseUrl, { endpoint });
    const replies = await converse(protocol, { origin, token: gateway.token }, { stream, temperature: 0.7 }).finally(
      close,
    );

    expect(replies).toEqual(
      REPLIES.map(({ text, toolCalls = [] }) => ({
        text,
        commands: toolCalls.map((call) => call.arguments.command),
        finish: toolCalls.length > 0 ? "tool-calls" : "stop",
        tokens: [100_000, 10_000],
      })),
    );
    checkRequests(server.requests);
    const long = JSON.stringify(LONG_OUTPUT).slice(1, -1);
    expect(server.requests.map(({ text }) => text.split(long).length - 1)).toEqual([0, 2, 3]);
    expect(server.requests.map(({ text, path }) => /"stream":true|:stream/.test(text + path))).toEqual([
      stream,
      stream,
      stream,
    ]);
    expect(meter.spent.tokens).toEqual({ input: 300_000, cached: 240_000, output: 30_000 });
    expect(meter.spent.costUsd * 100).toBeCloseTo(cents, 6);
    expect(recorded.steps).toMatchObject([
      {
        text: "Looking.",
        actions: [{ command: "ls", output: `Ran ls${LONG_OUTPUT}` }, { output: `Ran cat 'é "x"'${LONG_OUTPUT}` }],
      },
      { text: "Fixing.", actions: [{ command: "make", output: `Ran make${LONG_OUTPUT}` }] },
      { text: "Done.", actions: [] },
    ]);
  });

  it("answers the built-in loop, at the same cost", async () => {
    const server = await startProvider();
    const model = createModel({ ...scriptedEndpoint(server.baseUrl), ...endpoint });
    const messages = [
      { role: "system", text: "Be brief." },
      { role: "user", text: "Fix it." },
    ];
    let spent = 0;
    for (const { text } of REPLIES) {
      const { message, usage } = await model.call({ messages, tools: [BASH_TOOL] });
      expect(message.text).toBe(text);
      spent += usage.costUsd;
      const toResult = ({ id, name, arguments: json }) => ({
        role: "tool",
        callId: id,
        name,
        text: `Ran ${JSON.parse(json).command}`,
      });
      messages.push(message, ...message.toolCalls.map(toResult));
    }
    checkRequests(server.requests);
    expect(spent * 100).toBeCloseTo(cents, 6);
  });
});

async function setUp(script, endpoint) {
  const server = await startScriptedModel(script);
  const started = await startGateway(server.baseUrl, { endpoint });
  onTestFinished(() => Promise.all([server.close(), started.close()]));
  const post = (path, body, origin = started.origin) =>
    fetch(`${origin}/v1/${path}`, {
      method: "POST",
      headers: { authorization: `Bearer ${started.gateway.token}` },
      body: JSON.stringify(body),
    });
  return { ...started, post, requests: server.requests, direct: server.baseUrl.slice(0, -3) };
}

const ask = { role: "user", content: "Fix it." };
const CLAUDE_CODE = {
  messages: [ask],
  max_tokens: 32_000,
  thinking: { type: "enabled", budget_tokens: 31_999 },
  context_management: { edits: [{ type: "clear_thinking_20251015", keep: "all" }] },
};

it.each([
  [{ temperature: 0 }, { temperature: 0, max_tokens: 32_000 }, undefined],
  [{ reasoningEffort: "medium" }, { max_tokens: 32_000 }, 8192],
  [{ maxOutputTokens: 8000 }, { max_tokens: 8000 }, 4000],
  [{ maxOutputTokens: 1000 }, { max_tokens: 1000 }, undefined],
])("makes a valid request of Claude Code's, under %j", async (settings, sent, budget) => {
  const { post, requests } = await setUp([{}], { provider: "anthropic", name: "claude-haiku-4-5", ...settings });
  expect((await post("messages", CLAUDE_CODE)).status).toBe(200);
  expect(requests[0].body).toMatchObject(sent);
  expect(requests[0].body.thinking?.budget_tokens).toBe(budget);
});

it.each([
  ["messages", { ...CLAUDE_CODE, temperature: 0 }, "temperature"],
  [
    "messages",
    { ...CLAUDE_CODE, messages: [ask, { role: "assistant", content: [{ type: "tool_use" }] }] },
    "signature",
  ],
  ["responses", { input: "Hi.", stop: ["x"] }, "Unknown parameter: 'stop'"],
  ["chat/completions", { model: "gpt-5.4", messages: [ask], tools: [{}], reasoning_effort: "high" }, "Function tools"],
])("has a stand-in that refuses a wrong request to %s", async (path, body, words) => {
  const { post, direct } = await setUp([{}]);
  const response = await post(path, body, direct);
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(words)]);
});

it("offers Codex's custom and namespaced tools as functions, and gives their calls back in its own form", async () => {
  const toolCalls = [
    { name: "apply_patch", arguments: { input: "*** Begin Patch" } },
    { name: "agents__spawn", arguments: { task: "Help." } },
  ];
  const { post, requests } = await setUp([{ toolCalls }], { name: "qwen3-coder" });
  const tools = [
    { type: "custom", name: "apply_patch", format: { type: "grammar", definition: "start: patch" } },
    { type: "namespace", name: "agents", tools: [{ type: "function", name: "spawn" }] },
  ];
  const input = [{ role: "developer", content: "Rules." }, ask];
  const { output } = await (await post("responses", { instructions: "Be brief.", input, tools })).json();
  expect(output.slice(1)).toMatchObject([
    { type: "custom_tool_call", name: "apply_patch", input: "*** Begin Patch" },
    { type: "function_call", namespace: "agents", name: "spawn", arguments: '{"task":"Help."}' },
  ]);

  const image = { type: "input_image", image_url: "data:image/png;base64,AAAA" };
  const results = output.slice(1).map(({ type, call_id }) => ({ type: `${type}_output`, call_id, output: [image] }));
  const later = [...input, ...output, ...results, { role: "developer", content: "More rules." }];
  expect((await post("responses", { input: later, tools })).status).toBe(200);
  expect(requests[0].body.messages[0]).toEqual({ role: "system", content: "Be brief.\n\nRules." });
  expect(requests[0].text).toContain("start: patch");
  const [, , reply, ...rest] = requests[1].body.messages;
  expect(
    reply.tool_calls.map((call) => ({ ...call.function, arguments: JSON.parse(call.function.arguments) })),
  ).toEqual(toolCalls);
  expect(rest.map(({ role }) => role)).toEqual(["tool", "tool", "user"]);
  expect(JSON.stringify(rest[2])).toContain(image.image_url);
});

it("leaves out what Claude Code meant only for Claude", async () => {
  const { post, requests } = await setUp([{}]);
  const system = [{ text: "x-anthropic-billing-header: cch=1a2b" }, { text: "Be brief." }];
  await post("messages", { ...CLAUDE_CODE, system, output_config: { effort: "high" } });
  expect(requests[0].body).toEqual({ model: "house-model", messages: [{ role: "system", content: "Be brief." }, ask] });
});

it("streams a translated reply as it comes, and still charges an agent that hangs up", async () => {
  const rest = {};
  rest.promise = new Promise((resolve) => (rest.resolve = resolve));
  const { post, meter, close } = await setUp([{ text: "Looking.", holdStream: rest.promise, holdAfter: 2 }]);
  const reader = (await post("messages", { messages: [ask], stream: true })).body.getReader();
  let seen = "";
  while (!seen.includes('"text":"Look"')) seen += Buffer.from((await reader.read()).value).toString();
  await reader.cancel();
  const closing = close();
  rest.resolve();
  await closing;
  expect(meter.spent.tokens.input).toBe(1000);
});

it("gives each of two equal replies its own ids back, since OpenAI refuses one id twice", async () => {
  const server = await startScriptedModel([{ text: "The same." }]);
  onTestFinished(() => server.close());
  const endpoint = { provider: "openai", name: "gpt-5.4", reasoningEffort: "high" };
  const { origin, gateway, close } = await startGateway(server.baseUrl, { endpoint });
  const messages = [];
  for (let turn = 0; turn < 3; turn++) {
    messages.push({ role: "user", content: "Again." });
    const request = { method: "POST", headers: { authorization: `Bearer ${gateway.token}` } };
    const answer = await fetch(`${origin}/v1/chat/completions`, { ...request, body: JSON.stringify({ messages }) });
    messages.push({ role: "assistant", content: (await answer.json()).choices[0].message.content });
  }
  await close();
  const signed = server.requests[2].body.input.flatMap((item) => item.encrypted_content ?? []);
  expect([signed.length, new Set(signed).size]).toEqual([2, 2]);
});
