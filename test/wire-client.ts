import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";

const BASH = {
  type: "function",
  name: "bash",
  inputSchema: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
};

/** Follows each result. It is long enough to be encoded apart from its request, and needs escaping. */
export const LONG_OUTPUT = '\n"é"\t'.repeat(200);

/**
 * An agent that speaks one API through a client that checks every event, and that, like many, keeps nothing of a reply
 * but its text and tool calls. It works until a reply has no call.
 */
export async function converse(protocol, { origin, token }, { stream, temperature }) {
  const settings = { baseURL: `${origin}/v1`, apiKey: token };
  const model =
    protocol === "messages" ? createAnthropic(settings)("agent") : createOpenAI(settings)[protocol]("agent");
  const prompt = [
    { role: "system", content: "Be brief." },
    { role: "user", content: [{ type: "text", text: "Fix it." }] },
  ];
  const replies = [];
  for (;;) {
    const options = { prompt, tools: [BASH], temperature, providerOptions: { openai: { store: false } } };
    const parts = await (stream ? readStream(model, options) : readWhole(model, options));
    const text = parts
      .map((part) => (part.type === "text" ? part.text : part.type === "text-delta" ? part.delta : ""))
      .join("");
    const calls = parts
      .filter(({ type }) => type === "tool-call")
      .map(({ type, toolCallId, toolName, input }) => ({ type, toolCallId, toolName, input: JSON.parse(input) }));
    const { usage, finishReason } = parts.at(-1);
    replies.push({
      text,
      commands: calls.map(({ input }) => input.command),
      finish: finishReason.unified,
      tokens: [usage.inputTokens.total, usage.outputTokens.total],
    });
    if (calls.length === 0) return replies;
    const results = calls.map(({ input, ...call }) => ({
      ...call,
      type: "tool-result",
      output: { type: "text", value: `Ran ${input.command}${LONG_OUTPUT}` },
    }));
    prompt.push({ role: "assistant", content: [{ type: "text", text }, ...calls] }, { role: "tool", content: results });
  }
}

async function readWhole(model, options) {
  const { content, usage, finishReason } = await model.doGenerate(options);
  return [...content, { usage, finishReason }];
}

async function readStream(model, options) {
  const parts = [];
  for await (const part of (await model.doStream(options)).stream) {
    if (part.type === "error") throw part.error;
    parts.push(part);
  }
  return parts;
}
