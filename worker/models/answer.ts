import { createParser } from "eventsource-parser";
import type { Dispatcher } from "undici";
import type { Endpoint } from "@/lib/models/config";
import type { ModelError } from "@/lib/models/model";
import type { Fields } from "@/lib/support/object";
import type { ProviderApi } from "./apis/api";
import { classifyConnectionError, classifyResponse, findError, TransientFault } from "./faults";
import { parseObject } from "./json";
import { MAX_ERROR_LENGTH, withoutKey } from "./transport";

export interface StreamEvent {
  /** As it is sent on. */
  text: string;
  /** Null for a comment, which only keeps the connection alive. */
  fields: Fields | null;
}

/** What a provider sent with status 200. */
export interface Answer {
  /** A stream comes in batches of events, and throws a ModelError if it fails or ends early. */
  content: Buffer<ArrayBuffer> | AsyncGenerator<StreamEvent[]>;
  /** In the API's unstreamed form, as far as it has come. */
  readonly reply: Fields;
}

/** Throws a ModelError if the answer is no reply. */
export async function readAnswer(
  { headers, body }: Dispatcher.ResponseData,
  api: ProviderApi,
  endpoint: Endpoint,
): Promise<Answer> {
  const toFault = (
    { status, text }: { status: number; text: string },
    did = status === 502 ? "sent an error" : undefined,
  ): ModelError => classifyResponse(status, headers, withoutKey(text.slice(0, MAX_ERROR_LENGTH), endpoint), { did });

  if (!String(headers["content-type"]).includes("text/event-stream")) {
    const bytes = await body
      .arrayBuffer()
      .catch<never>((error: unknown) => Promise.reject(classifyConnectionError(error)));
    const content = Buffer.from(bytes);
    const text = content.toString();
    const reply = parseObject(text) ?? {};
    const error = findError(reply);
    if (error) throw toFault(error);
    if (!api.isReply(reply)) throw toFault({ status: 502, text }, "answered, but not with a model's reply");
    return { content, reply };
  }

  const assembler = api.assembler();
  async function* readEvents(): AsyncGenerator<StreamEvent[]> {
    const decoder = new TextDecoder();
    const events: StreamEvent[] = [];
    let fault: ModelError | undefined;
    const parser = createParser({
      onComment: () => events.push({ text: ":\n\n", fields: null }),
      onEvent({ event, data }) {
        const fields = parseObject(data) ?? {};
        const error = findError(fields);
        assembler.add(fields);
        if (error) fault ??= toFault(error);
        const text = `${event ? `event: ${event}\n` : ""}data: ${data.replaceAll("\n", "\ndata: ")}\n\n`;
        if (!fault) events.push({ text, fields });
      },
    });
    try {
      for await (const chunk of body as AsyncIterable<Buffer>) {
        parser.feed(decoder.decode(chunk, { stream: true }));
        if (fault) break;
        if (events.length > 0) yield events.splice(0);
      }
    } catch (error) {
      if (!assembler.finished) throw classifyConnectionError(error);
    }
    if (fault) throw fault;
    if (!assembler.finished) throw new TransientFault("The model's streamed reply ended early.");
  }
  return {
    content: readEvents(),
    get reply() {
      return assembler.reply;
    },
  };
}
