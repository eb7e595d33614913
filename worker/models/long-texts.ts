import { randomUUID } from "node:crypto";

// Every call sends the whole history, and encoding it as JSON again each time would be most of a step's cost.
// So the SDK is given a short stand-in for each long text, and the bytes, encoded once, are put in as the request leaves.

const MIN_LENGTH = 512;
/** Never leaves this process, so no text can imitate a stand-in. */
const MARK = randomUUID();

const encoded = new Map<string, Buffer>();
const forgetter = new FinalizationRegistry<string>((id) => encoded.delete(id));
let nextId = 0;

/** The stand-in is good for as long as `owner` lives. */
export function standInFor(text: string, owner: object): string {
  if (text.length < MIN_LENGTH) return text;
  const id = String(nextId++);
  encoded.set(id, Buffer.from(JSON.stringify(text).slice(1, -1)));
  forgetter.register(owner, id);
  return MARK + id + MARK;
}

export function withLongTexts(json: string): Buffer {
  const parts = json.split(MARK).map((part, index) => {
    const bytes = index % 2 === 0 ? Buffer.from(part) : encoded.get(part);
    if (!bytes) throw new Error("A message was sent after it had been dropped.");
    return bytes;
  });
  return Buffer.concat(parts);
}
