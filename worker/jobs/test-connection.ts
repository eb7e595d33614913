import type { PgBoss } from "pg-boss";
import { getAgentKind } from "@/lib/agents/kinds";
import type { Endpoint } from "@/lib/models/config";
import { type Message, type Model, ModelError } from "@/lib/models/model";
import type { Protocol } from "@/lib/models/providers";
import { ProbedAgent, type ProbeResult } from "@/lib/runs/test-connection";
import { errorMessage } from "@/lib/support/errors";
import { decrypt, redactKeys } from "@/lib/support/secrets";
import { storableText } from "@/lib/support/text";
import { ProbeJob, QUEUES } from "@/lib/trials/queues";
import { BASH_TOOL } from "@/worker/agents/mini/commands";
import { Gateway } from "@/worker/gateway";
import { listenOnLoopback } from "@/worker/gateway/loopback";
import { asModel } from "@/worker/models";
import { Meter } from "@/worker/models/meter";
import { Provider } from "@/worker/models/provider";

/** Below the minute after which proxies give up on the site's answer. */
const TIMEOUT_SECONDS = 50;
/** A provider whose client speaks each API. */
const CLIENTS = { chat: "openai-compatible", responses: "openai", messages: "anthropic" } as const;
const NO_STEPS = { open() {}, record() {}, async whenStored() {} };

/** The first that matches a failure's message names the field to mend. */
const SUSPECTS: [said: RegExp, field: "apiKey" | "name" | "baseUrl"][] = [
  [/answered 40[12]|answered 4\d\d: .*(api.?key|credit|quota|billing|budget|usage limit)/is, "apiKey"],
  [
    /answered 4\d\d: .*(model.{0,120}(not.found|not exist|not supported)|(unknown|invalid|valid|such|access to).model)/is,
    "name",
  ],
  [/answered 404: model\b/i, "name"],
  [/answered 403(?!: a web page)/, "apiKey"],
  [/answered 40[345]|base URL|could not be reached|redirects to|private address/, "baseUrl"],
];

function blameField(cause: string, { baseUrl }: Endpoint): string | undefined {
  const field = SUSPECTS.find(([said]) => said.test(cause))?.[1];
  return field && (field !== "baseUrl" || baseUrl) ? `model.${field}` : undefined;
}

/** Answers the form's "Test connection". */
export async function answerProbes(boss: PgBoss): Promise<void> {
  await boss.work(QUEUES.probe, { pollingIntervalSeconds: 1, localConcurrency: 2 }, async ([job]) => {
    try {
      const { encryptedEndpoint, agent = { kind: "mini" } } = ProbeJob.parse(job?.data);
      return await probe(JSON.parse(decrypt(encryptedEndpoint)) as Endpoint, ProbedAgent.parse(agent));
    } catch (error) {
      return { ok: false, message: errorMessage(error) };
    }
  });
}

/** Goes as far as an agent's second step, where a provider first sees its own reply and a tool's result again. */
export async function probe(endpoint: Endpoint, { kind, replyMode }: ProbedAgent): Promise<ProbeResult> {
  const { protocol = "chat", streams = false, writesCode = false } = getAgentKind(kind).manner ?? {};
  const usesTools = !writesCode && replyMode !== "text";
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const provider = new Provider(endpoint, { retries: 0 });
  const talk = (model: Model): Promise<boolean> => takeTwoTurns(model, usesTools, signal);
  const startedAt = Date.now();
  try {
    const calledTool = await (kind === "mini"
      ? talk(asModel(provider))
      : throughGateway(provider, { protocol, streams, signal }, talk));
    const seconds = ((Date.now() - startedAt) / 1000).toFixed(1);
    const message = `${endpoint.name} answered twice in ${seconds} s${calledTool ? ", and called a tool" : ""}.`;
    const warning = "It called no tool when asked to. If it cannot, use mini with replies in text.";
    return { ok: true, message, ...(usesTools && !calledTool && { warning }) };
  } catch (error) {
    const cause = signal.aborted ? `No two answers within ${TIMEOUT_SECONDS} s.` : errorMessage(error);
    return { ok: false, message: storableText(redactKeys(cause, endpoint.apiKey)), field: blameField(cause, endpoint) };
  }
}

/** Says whether the model called a tool. */
async function takeTwoTurns(model: Model, usesTools: boolean, signal: AbortSignal): Promise<boolean> {
  const tools = usesTools ? [BASH_TOOL] : undefined;
  const opening: Message[] = [
    { role: "system", text: "This is a test of the connection. Be brief." },
    { role: "user", text: usesTools ? "Run `echo OK` with the bash tool." : "Reply with the word OK." },
  ];
  const { message } = await model.call({ messages: opening, tools, signal });
  const results = message.toolCalls.map(({ id, name }): Message => ({ role: "tool", callId: id, name, text: "OK" }));
  const next: Message[] = results.length > 0 ? results : [{ role: "user", text: "Reply with the word OK." }];
  const isEmpty = !message.text && results.length === 0;
  await model.call({ messages: [...opening, ...(isEmpty ? [] : [message]), ...next], tools, signal });
  return results.length > 0;
}

async function throughGateway<T>(
  provider: Provider,
  { protocol, streams, signal }: { protocol: Protocol; streams: boolean; signal: AbortSignal },
  talk: (model: Model) => Promise<T>,
): Promise<T> {
  const meter = new Meter({ steps: 2, costUsd: Infinity, allowanceUsd: null });
  const gateway = new Gateway({ provider, meter, steps: NO_STEPS, signal });
  const { origin, close } = await listenOnLoopback(gateway);
  const client = { provider: CLIENTS[protocol], name: "agent", baseUrl: `${origin}/v1`, apiKey: gateway.token };
  try {
    return await talk(asModel(new Provider({ ...client, allowPrivate: true }, { retries: 0 }), { streamed: streams }));
  } catch (error) {
    // The gateway has the provider's own words.
    throw gateway.stopReason instanceof ModelError ? gateway.stopReason : (gateway.lastFault ?? error);
  } finally {
    await close();
  }
}
