import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { whoseFault } from "@/lib/benchmarks/fault";
import { scriptedEndpoint, startGateway } from "@/test/gateway";
import { startScriptedModel } from "@/test/scripted-model";
import { asModel, createModel } from ".";
import { Provider } from "./provider";

const error = (message, rest = {}) => ({ error: { message, ...rest } });
const midway = (fields) => ({ choices: [{ index: 0, message: { role: "assistant", content: "" }, ...fields }] });

// "retried" is a fault that passes. "refused" is about one request, and "rejected" about the whole run.
const ANSWERS = [
  [
    "OpenAI",
    400,
    error("Your input exceeds the context window of this model.", { code: "context_length_exceeded" }),
    "overflow",
  ],
  ["OpenAI", 400, error("Input tokens exceed the configured limit of 272000 tokens."), "overflow"],
  ["OpenAI", 429, error("You exceeded your current quota.", { code: "insufficient_quota" }), "rejected"],
  [
    "OpenAI",
    400,
    error("Your prompt was flagged as potentially violating our usage policy.", { code: "invalid_prompt" }),
    "refused",
  ],
  ["Anthropic", 400, error("prompt is too long: 213462 tokens > 200000 maximum"), "overflow"],
  ["Anthropic", 400, error("input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000"), "overflow"],
  ["Anthropic", 400, error("You have reached your specified API usage limits."), "rejected"],
  ["Anthropic", 400, error("Your credit balance is too low to access the Anthropic API."), "rejected"],
  ["Anthropic", 400, error("Output blocked by content filtering policy"), "refused"],
  ["Anthropic", 529, error("Overloaded", { type: "overloaded_error" }), "retried"],
  [
    "Google",
    400,
    [error("The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).")],
    "overflow",
  ],
  [
    "Google",
    429,
    error("Quota exceeded for metric: input token count", { details: [{ quotaId: "InputTokensPerModelPerMinute" }] }),
    "retried",
  ],
  [
    "Google",
    429,
    error("You exceeded your current quota.", { details: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }] }),
    "rejected",
  ],
  ["GLM", 400, error("Prompt exceeds max length", { code: "1261" }), "overflow"],
  ["GLM", 429, error("Insufficient balance or no resource package. Please recharge.", { code: "1113" }), "rejected"],
  [
    "GLM",
    400,
    error("System detected potentially unsafe or sensitive content in input or generation.", { code: "1301" }),
    "refused",
  ],
  ["GLM", 200, midway({ finish_reason: "network_error" }), "retried"],
  ["Kimi", 400, error("Invalid request: Your request exceeded model token limit: 262144"), "overflow"],
  ["Kimi", 400, error("Input token length too long"), "overflow"],
  ["Kimi", 429, error("Your account is suspended.", { type: "exceeded_current_quota_error" }), "rejected"],
  ["Kimi", 403, error("You've reached your usage limit for this billing cycle"), "rejected"],
  [
    "Kimi",
    400,
    error("The request was rejected because it was considered high risk", { type: "content_filter" }),
    "refused",
  ],
  ["Qwen", 400, error("Range of input length should be [1, 129024]"), "overflow"],
  [
    "Qwen",
    400,
    error("Access denied, please make sure your account is in good standing.", { code: "Arrearage" }),
    "rejected",
  ],
  [
    "Qwen",
    429,
    error("Allocated quota exceeded, please increase your quota limit.", { code: "insufficient_quota" }),
    "retried",
  ],
  ["Qwen", 400, error("Input data may contain inappropriate content.", { code: "data_inspection_failed" }), "refused"],
  ["vLLM", 400, { object: "error", message: "This model's maximum context length is 4096 tokens." }, "overflow"],
  ["vLLM", 400, error("The decoder prompt (length 5000) is longer than the maximum model length of 4096."), "overflow"],
  ["llama.cpp", 400, error("request (9000 tokens) exceeds the available context size (4096 tokens)"), "overflow"],
  ["llama.cpp", 500, error("Context size has been exceeded."), "overflow"],
  ["llama.cpp", 503, error("Loading model"), "retried"],
  ["llama.cpp", 500, error("Failed to parse input at pos 12: insufficient balance"), "malformed"],
  ["Groq", 400, error("Failed to call a function.", { code: "tool_use_failed" }), "malformed"],
  ["Groq", 413, error("Request too large on tokens per minute", { code: "rate_limit_exceeded" }), "refused"],
  ["OpenRouter", 403, error("Budget limit exceeded"), "rejected"],
  ["OpenRouter", 402, error("Insufficient credits"), "rejected"],
  ["OpenRouter", 402, error("Insufficient credits for requests in flight"), "retried", { "retry-after": "0" }],
  ["OpenRouter", 200, midway({ finish_reason: "error", ...error("Provider disconnected", { code: 502 }) }), "retried"],
  ["OpenRouter", 200, midway({ finish_reason: "error", ...error("Key limit exceeded", { code: 403 }) }), "rejected"],
  ["OpenRouter", 200, error("This endpoint's maximum context length is 8192 tokens.", { code: 400 }), "overflow"],
  ["OpenRouter", 200, error("No auth credentials found", { code: 401 }), "rejected"],
];

const MEANINGS = {
  overflow: { failure: "context_overflow", tries: 1, fault: "agent" },
  malformed: { failure: "malformed_reply", tries: 3, fault: "agent" },
  refused: { failure: "unavailable", tries: 1, fault: "provider" },
  rejected: { failure: "rejected", tries: 1, fault: "provider" },
  retried: { failure: "unavailable", tries: 4, fault: "provider" },
};

const ask = [{ role: "user", text: "Hello." }];
const viaGateway = (path, stream) => async (baseUrl) => {
  const { origin, gateway, close } = await startGateway(baseUrl);
  const body = JSON.stringify({ messages: [{ role: "user", content: "Hello." }], stream });
  await (await fetch(origin + path, { method: "POST", headers: { "x-api-key": gateway.token }, body })).text();
  await close();
  return gateway.stopReason ?? gateway.lastFault;
};
const WAYS = [
  [
    "the built-in loop",
    false,
    (baseUrl) =>
      createModel(scriptedEndpoint(baseUrl))
        .call({ messages: ask })
        .catch((fault) => fault),
  ],
  ["a request that is passed on", false, viaGateway("/v1/chat/completions", false)],
  ["a stream that is passed on", true, viaGateway("/v1/chat/completions", true)],
  ["a translated stream", true, viaGateway("/v1/messages", true)],
];

beforeEach(() => {
  vi.stubEnv("FAULTLINE_MODEL_RETRIES", "3");
  vi.stubEnv("FAULTLINE_MODEL_RETRY_MS", "0");
});
afterEach(() => vi.unstubAllEnvs());

async function serve(script) {
  const server = await startScriptedModel(script);
  onTestFinished(() => server.close());
  return server;
}

describe.each(WAYS)("for %s", (_way, streams, call) => {
  it.each(ANSWERS)("%s's %i %j is %s", async (_provider, status, json, meaning, headers) => {
    const body = JSON.stringify(json);
    const asEvent = { headers: { "content-type": "text/event-stream" }, body: `: waiting\n\ndata: ${body}\n\n` };
    const server = await serve([{ status, headers, body, ...(streams && status === 200 && asEvent) }]);
    const error = await call(server.baseUrl);
    const fault = whoseFault({ kind: "threw", error, agentHasActed: true });
    expect({ failure: error.failure, tries: server.requests.length, fault }).toEqual(MEANINGS[meaning]);
  });
});

it("gives up at once on a dead address, unless it has answered this run", async () => {
  const { baseUrl, close } = await startScriptedModel([]);
  await close();
  const wait = vi.fn(async () => {});
  const call = (hasAnswered) => createModel(scriptedEndpoint(baseUrl), { wait, hasAnswered }).call({ messages: ask });
  await expect(call(false)).rejects.toMatchObject({
    failure: "rejected",
    message: expect.stringContaining("Is the server running"),
  });
  expect(wait).not.toHaveBeenCalled();
  await expect(call(true)).rejects.toMatchObject({ failure: "unavailable" });
  expect(wait).toHaveBeenCalledTimes(3);
});

it("names the mend for a base URL that is too short or too long, and for https to a plain server", async () => {
  const { baseUrl } = await serve(Array(2).fill({ status: 404, message: "Not Found" }));
  const call = (url) => createModel(scriptedEndpoint(url)).call({ messages: ask });
  await expect(call(baseUrl.slice(0, -3))).rejects.toThrow(/\w\. Does the base URL lack "\/v1"/);
  await expect(call(`${baseUrl}/chat/completions`)).rejects.toThrow('End the base URL before "/chat/completions".');
  await expect(call(baseUrl.replace("http", "https"))).rejects.toThrow('Begin the base URL with "http://"');
});

it.each([
  [{ status: 500, body: " " }, "answered 500: (no text)"],
  [{ status: 200, body: "{}" }, "answered, but not with a model's reply: {}"],
  [{ status: 200, body: '{"error": {"message": "It broke."}}' }, "sent an error: It broke."],
  [
    { status: 502, body: "<html>\n<head><title>502 Bad Gateway</title></head></html>" },
    'answered 502: a web page, "502 Bad Gateway"',
  ],
])("says of %j what the endpoint really did", async (answer, said) => {
  const { baseUrl } = await serve([answer]);
  await expect(createModel(scriptedEndpoint(baseUrl)).call({ messages: ask })).rejects.toThrow(`endpoint ${said}`);
});

it.each([
  ["word ".repeat(9000), expect.stringContaining("sent 9,000 words, and counted 4,096 tokens")],
  ["word ".repeat(4000), null],
  [`${"=".repeat(80)}\n`.repeat(1000), null],
])("notices from the token count that a server drops part of a conversation (%#)", async (text, said) => {
  const { baseUrl } = await serve([{ tokens: { input: 4096, cached: 0, output: 1 } }]);
  const provider = new Provider(scriptedEndpoint(baseUrl));
  await asModel(provider).call({ messages: [{ role: "user", text }] });
  expect(provider.truncation).toEqual(said);
});

it("adds OpenRouter's upstream cost only when the user's own key paid it", async () => {
  const usage = { is_byok: false, cost: 0.2, cost_details: { upstream_inference_cost: 0.2 } };
  const { baseUrl } = await serve([{ usage }, { usage: { ...usage, is_byok: true, cost: 0 } }]);
  const model = createModel({ ...scriptedEndpoint(baseUrl), provider: "openrouter", price: undefined });
  const cost = async () => (await model.call({ messages: ask })).usage.costUsd;
  expect([await cost(), await cost()]).toEqual([0.2, 0.2]);
});
