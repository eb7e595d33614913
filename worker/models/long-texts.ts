import { randomUUID } from "node:crypto";
import type { LanguageModelV3Message, LanguageModelV3Prompt } from "@ai-sdk/provider";

// Every call sends the whole history, and encoding it as JSON again each time would be most of a step's cost.
// So the SDK is given a short stand-in for each long text, and the bytes, encoded once, are put in as the request leaves.

const MIN_LENGTH = 512;
/** Never leaves this process, so no text can imitate a stand-in. */
const MARK = randomUUID();

const encoded = new Map<string, Buffer>();
const forgetter = new FinalizationRegistry<string>((id) => encoded.delete(id));

/** The stand-in is good for as long as `owner` lives. */
export function standInFor(text: string, owner: object): string {
  if (text.length < MIN_LENGTH) return text;
  const id = randomUUID();
  encoded.set(id, Buffer.from(JSON.stringify(text).slice(1, -1)));
  forgetter.register(owner, id);
  return MARK + id + MARK;
}

/** For an agent's own history, which arrives anew with each request. A text that keeps its place is not encoded again. */
export class StandIns {
  private last: { text: string; standIn?: string }[] = [];
  /** A call may be tried again after a later one has arrived, so each prompt keeps its stand-ins alive. */
  private readonly kept = new WeakMap<LanguageModelV3Prompt, unknown>();

  shorten(prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
    const used: typeof this.last = [];
    const short = (text: string): string => {
      const earlier = this.last[used.length];
      const owner = earlier?.text === text ? earlier : { text };
      used.push(owner);
      return (owner.standIn ??= standInFor(text, owner));
    };
    const shortened = prompt.map((message) => mapLongTexts(message, short));
    this.kept.set(shortened, (this.last = used));
    return shortened;
  }
}

/** The bulk of a history is what commands printed, which agents send as a tool's result or as the user's words. */
function mapLongTexts(message: LanguageModelV3Message, change: (text: string) => string): LanguageModelV3Message {
  if (message.role === "user") {
    const content = message.content.map((part) => (part.type === "text" ? { ...part, text: change(part.text) } : part));
    return { ...message, content };
  }
  if (message.role !== "tool") return message;
  const content = message.content.map((part) =>
    part.type === "tool-result" && part.output.type === "text"
      ? { ...part, output: { ...part.output, value: change(part.output.value) } }
      : part,
  );
  return { ...message, content };
}

export function withLongTexts(json: string): Buffer {
  const parts = json.split(MARK).map((part, index) => {
    const bytes = index % 2 === 0 ? Buffer.from(part) : encoded.get(part);
    if (!bytes) throw new Error("A message was sent after it had been dropped.");
    return bytes;
  });
  return Buffer.concat(parts);
}
