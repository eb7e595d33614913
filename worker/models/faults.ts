import { ModelError, type ModelFailure } from "@/lib/models/model";
import { describeNetworkError } from "@/lib/support/network";
import { type Fields, isObject } from "@/lib/support/object";
import { capText } from "@/lib/support/text";
import { object, objects, parseObject, string } from "./json";

/** A fault that may be gone at the next try. */
export class TransientFault extends ModelError {
  constructor(
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super("unavailable", message);
  }
}

/** Nothing is at the address. */
export class DeadAddress extends TransientFault {}

/** The provider refused this one request. Another request might do better. */
export class RefusedRequest extends ModelError {
  constructor(
    failure: ModelFailure,
    message: string,
    readonly status = 400,
  ) {
    super(failure, message);
  }
}

/** The provider's moderation refused this conversation, which says nothing of the run's others. */
export class FilteredPrompt extends RefusedRequest {}

/** The conversation holds an image or a file, which the model cannot read. Only its own actions put one there. */
export class UnreadableInput extends RefusedRequest {}

/** The model wrote something that its own server could not read. */
export class MalformedReply extends RefusedRequest {}

const anyWording = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

// faults.test.ts has each provider's own words.
const OVERFLOW = anyWording(
  /context[ _-](length|window|size|limit)|maximum (model|prompt|input) length|request_too_large/,
  /(prompt|input|input token length) (is )?too long|prompt exceeds max length|prompt ?超长/,
  /input token count|input tokens exceed|exceeded model token limit|range of input length|reduce the length of the messages/,
);
const NO_MONEY = anyWording(
  /insufficient[ _](quota|balance|credits)|credit balance|arrearage|余额不足/,
  /exceeded_current_quota|billing_(error|hard_limit|not_active)|(spend|spending|usage)[ _](limit|cap)/,
  /budget[ _](limit |has been )?exceeded|key limit exceeded|"quotaId": ?"\w*PerDay/,
);
/** Qwen's limit on tokens a minute has OpenAI's code for an empty account. Its help link tells them apart. */
const THROTTLED = /allocated quota exceeded|#token-limit/i;
const FILTERED = anyWording(
  /content[ _](filter|policy|management policy)|invalid_prompt.*usage policy|flagged as potentially|requires moderation/,
  /data_?inspection_?failed|unsafe or sensitive content|不安全或敏感内容/,
);
const UNREADABLE_OUTPUT = anyWording(
  /failed to parse (input at pos|tool call)|output that does not match the expected|error parsing tool call/,
  /tool_use_failed|output_parse_failed|unexpected tokens remaining in message header/,
);
const TEXT_ONLY = /input is not supported|no endpoints found that support image input|is not a multimodal model/i;
const WRONG_SETUP = anyWording(
  /api.key.{0,20}(invalid|not valid|expired)|(invalid|incorrect).api.key/,
  /not a valid model|(invalid|unknown).model|model.{0,100}(not.found|does not exist)/,
);

type Headers = Record<string, string | string[] | undefined>;

interface Exchange {
  /** The request's body. */
  sent?: Buffer | string;
  /** What the endpoint did, where the status is only one that its answer stands for. */
  did?: string;
}

/** What an error with this status means. `body` must be free of the key. */
export function classifyResponse(
  status: number,
  headers: Headers,
  body: string,
  { sent = "", did = `answered ${status}` }: Exchange = {},
): ModelError {
  // A refusal may quote the request, and words that an agent put there must not stop the run.
  const says = (wording: RegExp): boolean => {
    const [words] = wording.exec(body) ?? [];
    return words !== undefined && !([400, 422].includes(status) && sent.includes(words));
  };
  const message = `The model's endpoint ${did}: ${capText(readProviderMessage(body).trim(), 1000) || "(no text)"}`;
  const retryAfterMs = readRetryAfter(headers);
  if (status < 400) {
    const target = capText(String(headers.location), 200);
    return new ModelError("rejected", `The model's endpoint redirects to ${target}. Redirects are not followed.`);
  }
  // This comes first, since such a message quotes the model, which may have written anything.
  if (UNREADABLE_OUTPUT.test(body)) return new MalformedReply("malformed_reply", message);
  if (status === 402 && "retry-after" in headers) return new TransientFault(message, retryAfterMs);
  if (says(NO_MONEY) && !THROTTLED.test(body)) return new ModelError("rejected", message);
  if (status === 429) return new TransientFault(message, retryAfterMs);
  // Groq's 413 is about the account's tokens a minute, not about the model's context.
  const isTooLarge = status === 413 && !body.includes("rate_limit");
  if (isTooLarge || OVERFLOW.test(body)) return new RefusedRequest("context_overflow", message);
  if (FILTERED.test(body)) return new FilteredPrompt("unavailable", message);
  // llama.cpp answers 500 to this, and OpenRouter 404.
  if (TEXT_ONLY.test(body)) return new UnreadableInput("unavailable", message);
  if (status >= 500 || status === 408 || status === 409) return new TransientFault(message, retryAfterMs);
  if (status >= 403 && status <= 405) return new RefusedRequest("rejected", message, status);
  if (status <= 405 && (status > 400 || says(WRONG_SETUP))) return new ModelError("rejected", message);
  return new RefusedRequest("unavailable", message, status);
}

const STATUS_BY_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  permission_error: 403,
};

/** The error in an answer of status 200, or in an event of its stream, with the status that it stands for. */
export function findError(body: Fields): { status: number; text: string } | null {
  const [choice] = objects(body.choices);
  const hasFailed = /^(network_)?error$/.test(string(choice?.finish_reason));
  const found =
    body.error ||
    choice?.error ||
    object(body.response).error ||
    (body.type === "error" && body) ||
    (hasFailed && "The provider broke off its reply.");
  if (!found) return null;
  const { code, type } = object(found);
  const status = /^[45]\d\d$/.test(String(code)) ? Number(code) : (STATUS_BY_TYPE[string(type)] ?? 502);
  return { status, text: JSON.stringify({ error: found }) };
}

/** What it means that no whole answer came. */
export function classifyConnectionError(error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  const message = `The model's endpoint could not be reached: ${describeNetworkError(error)}`;
  if (/ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)/.test(code))
    return new ModelError("rejected", 'The model\'s server does not speak TLS. Begin the base URL with "http://".');
  if (/CERT|ERR_SSL|UND_ERR_INVALID_ARG/.test(code)) return new ModelError("rejected", message);
  if (/ENOTFOUND|ECONNREFUSED|E(HOST|NET)UNREACH|CONNECT_TIMEOUT/.test(code))
    return new DeadAddress(`${message}. Is the server running, and is the base URL right as the worker sees it?`);
  if (code === "UND_ERR_RES_EXCEEDED_MAX_SIZE") return new ModelError("unavailable", "The model's reply is too large.");
  return new TransientFault(message);
}

function readProviderMessage(body: string): string {
  // A proxy in front of the model answers with a web page.
  if (/^\s*<(!|html)/is.test(body)) return `a web page, "${/<title>([^<]+)/i.exec(body)?.[1]?.trim() ?? "untitled"}"`;
  // Google's chat completions put their error in a list.
  const parsed = parseObject(body.replace(/^\s*\[(.*)\]\s*$/s, "$1")) ?? {};
  const error = isObject(parsed.error) ? parsed.error : { message: parsed.error ?? parsed.message ?? parsed.detail };
  // OpenRouter's own message is only "Provider returned error".
  return [string(error.message), string(object(error.metadata).raw)].filter(Boolean).join(": ") || body;
}

function readRetryAfter(headers: Headers): number {
  const value = String(headers["retry-after"]);
  return (/^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()) || 0;
}
