import type { LanguageModelV3Message, LanguageModelV3StreamPart } from "@ai-sdk/provider";
import type { ModelReply } from "@/lib/models/model";
import { modelTraits } from "@/lib/models/traits";
import { StandIns } from "@/worker/models/long-texts";
import type { AssistantMessage } from "@/worker/models/prompt";
import type { Provider } from "@/worker/models/provider";
import { SdkCall, type SdkRequest } from "@/worker/models/sdk";
import type { Piece, ReplyWriter } from "./dialect";
import type { Outlet } from "./outlet";
import type { Relay } from "./relay";
import type { Call } from "./request";

/** Has the AI SDK put an agent's request to the provider, and writes the reply in the agent's API. */
export class Translating implements Relay {
  /** As the provider needs them back, by `replyKey`. A model can give one reply twice, each with ids of its own. */
  private readonly replies = new Map<string, AssistantMessage[]>();
  private readonly standIns = new StandIns();

  constructor(private readonly provider: Provider) {}

  prepare({ dialect, asked }: Call, outlet: Outlet): ReturnType<Relay["prepare"]> {
    const { endpoint } = this.provider;
    const { request, writer } = dialect.translate(asked, endpoint.name);
    const { thinking, efforts } = modelTraits(endpoint);
    // An agent's effort was chosen for another model. It must neither be refused, nor displace the run's temperature.
    const mayChoose = thinking !== null && endpoint.temperature === undefined;
    const used = new Set<AssistantMessage>();
    const sent: SdkRequest = {
      ...request,
      prompt: this.standIns.shorten(request.prompt.map((message) => this.restore(message, used))),
      effort: efforts.find((effort) => mayChoose && effort === request.effort),
    };

    return async (signal) => {
      const call = new SdkCall(this.provider, sent, signal);
      try {
        const reply = await (asked.stream ? streamReply(call, writer, outlet) : wholeReply(call, writer));
        const native = reply.message.native as AssistantMessage;
        this.replies.set(replyKey(native), [...(this.replies.get(replyKey(native)) ?? []), native]);
        const { events, whole } = writer.end(reply);
        const { message, reasoning, usage } = reply;
        return { reply: { ...message, reasoning }, usage, rest: asked.stream ? events : JSON.stringify(whole) };
      } catch (error) {
        if (!outlet.hasBegun) throw error;
        return { reply: { text: "", toolCalls: [] }, usage: call.usage, rest: "", fault: error as Error };
      }
    };
  }

  /** The agent's version of a reply counts. Reasoning and signatures come from the original. */
  private restore(message: LanguageModelV3Message, used: Set<AssistantMessage>): LanguageModelV3Message {
    if (message.role !== "assistant") return message;
    const original = this.replies.get(replyKey(message))?.find((reply) => !used.has(reply));
    if (!original) return message;
    used.add(original);
    const texts = joinText(original) === joinText(message) ? original : message;
    const signatures = new Map(toolCalls(original).map((call) => [call.toolCallId, call.providerOptions]));
    return {
      ...original,
      content: [
        ...original.content.filter(({ type }) => type === "reasoning" || (type === "text" && texts === original)),
        ...message.content.filter(({ type }) => type === "text" && texts === message),
        ...toolCalls(message).map((call) => ({ ...call, providerOptions: signatures.get(call.toolCallId) })),
      ],
    };
  }
}

function toolCalls({
  content,
}: AssistantMessage): Extract<AssistantMessage["content"][number], { type: "tool-call" }>[] {
  return content.filter((part) => part.type === "tool-call");
}

function joinText({ content }: AssistantMessage): string {
  return content
    .map((part) => (part.type === "text" ? part.text : ""))
    .join("")
    .trim();
}

function replyKey(message: AssistantMessage): string {
  return toolCalls(message)[0]?.toolCallId || joinText(message);
}

async function wholeReply(call: SdkCall, writer: ReplyWriter): Promise<ModelReply> {
  const reply = await call.run();
  const { reasoning, message } = reply;
  if (reasoning) writer.add({ type: "reasoning", text: reasoning });
  if (message.text) writer.add({ type: "text", text: message.text });
  for (const call of message.toolCalls) writer.add({ type: "call", call });
  return reply;
}

/** The agent's stream begins only with the first content, so that a call that stalls before it is tried again here. */
async function streamReply(call: SdkCall, writer: ReplyWriter, outlet: Outlet): Promise<ModelReply> {
  const reply = await call.run(async (part) => {
    const piece = toPiece(part);
    if (!piece) return;
    if (!outlet.hasBegun) await outlet.begin(writer.start());
    outlet.write(writer.add(piece));
  });
  if (!outlet.hasBegun) await outlet.begin(writer.start());
  return reply;
}

function toPiece(part: LanguageModelV3StreamPart): Piece | null {
  if (part.type === "tool-call")
    return { type: "call", call: { id: part.toolCallId, name: part.toolName, arguments: part.input } };
  if (part.type !== "text-delta" && part.type !== "reasoning-delta") return null;
  return part.delta ? { type: part.type === "text-delta" ? "text" : "reasoning", text: part.delta } : null;
}
