import { request } from "undici";
import { startGateway } from "@/test/gateway";
import { type ScriptedReply, startScriptedModel } from "@/test/scripted-model";
import { type Figure, median, measureMilliseconds } from "./figure";

const STEPS = 58;
/** As many as DDBench's Tier 1 has cases. */
const TRIALS = 31;
/** Node.js is still compiling the gateway's code during these. */
const FIRST_TRIALS = 5;
const OUTPUT = "a line of a command's output, 40 bytes.\n".repeat(100);
/** How long the model pauses after its first event. */
const PAUSE_MS = 500;

/** The requests of one conversation, which grows by 4 kB a step. */
function conversation(stream: boolean): string[] {
  const messages: object[] = [{ role: "user", content: "Fix the bug." }];
  return Array.from({ length: STEPS }, (_, turn) => {
    const body = JSON.stringify({ messages, stream, tools: [{ type: "function", function: { name: "bash" } }] });
    messages.push(
      {
        role: "assistant",
        content: "Next.",
        tool_calls: [{ id: `call_${turn}_0`, type: "function", function: { name: "bash", arguments: "{}" } }],
      },
      { role: "tool", tool_call_id: `call_${turn}_0`, content: `${turn}: ${OUTPUT}` },
    );
    return body;
  });
}

export default async function bench(): Promise<Figure[]> {
  let reply: ScriptedReply = { command: "ls" };
  const model = await startScriptedModel(() => reply, { keepRequests: false });
  const { gateway, origin, close } = await startGateway(model.baseUrl);

  async function post(baseUrl: string, body: string, token = gateway.token): ReturnType<typeof request> {
    const headers = { authorization: `Bearer ${token}` };
    const response = await request(`${baseUrl}/chat/completions`, { method: "POST", headers, body });
    if (response.statusCode !== 200) throw new Error(await response.body.text());
    return response;
  }

  /** A translated call is compared with a direct one in the agent's API, which the scripted model answers as fast. */
  async function addedTime(stream: boolean, provider: "openai-compatible" | "anthropic"): Promise<Figure> {
    const { gateway, origin, close } = await startGateway(model.baseUrl, { endpoint: { provider } });
    const direct: number[] = [];
    const relayed: number[] = [];
    for (const body of Array.from({ length: TRIALS }, () => conversation(stream)).flat()) {
      direct.push(await measureMilliseconds(async () => (await post(model.baseUrl, body)).body.text()));
      relayed.push(
        await measureMilliseconds(async () => (await post(`${origin}/v1`, body, gateway.token)).body.text()),
      );
    }
    await close();
    const added = (trials: number): number =>
      median(relayed.slice(0, trials * STEPS)) - median(direct.slice(0, trials * STEPS));
    return {
      what: `Time that the gateway adds to a ${stream ? "streamed" : "plain"} call that it ${provider === "anthropic" ? "translates" : "passes on"}, median over ${TRIALS} trials of ${STEPS} steps`,
      value: added(TRIALS),
      unit: "ms",
      target: { atMost: 5 },
      detail: `${median(relayed).toFixed(2)} ms through it, ${median(direct).toFixed(2)} ms direct; over the first ${FIRST_TRIALS} trials it adds ${added(FIRST_TRIALS).toFixed(2)} ms`,
    };
  }

  async function firstByte(): Promise<Figure> {
    reply = { holdStream: new Promise((resolve) => setTimeout(resolve, PAUSE_MS)) };
    const start = performance.now();
    const arrivals: number[] = [];
    const { body } = await post(`${origin}/v1`, JSON.stringify({ messages: [{ role: "user" }], stream: true }));
    await new Promise((resolve) => body.on("data", () => arrivals.push(performance.now() - start)).on("end", resolve));
    const [first = NaN, last = NaN] = [arrivals[0], arrivals.at(-1)];
    return {
      what: `Time to a stream's first byte against its last, when the model pauses ${PAUSE_MS} ms between them`,
      value: first / last,
      unit: "×",
      target: { atMost: 0.1 },
      detail: `${first.toFixed(1)} ms and ${last.toFixed(0)} ms`,
    };
  }

  try {
    const figures: Figure[] = [];
    for (const provider of ["openai-compatible", "anthropic"] as const)
      figures.push(await addedTime(false, provider), await addedTime(true, provider));
    return [...figures, await firstByte()];
  } finally {
    await close();
    await model.close();
  }
}
