import type { Readable } from "node:stream";

const MAX_LINE_BYTES = 4096;

/** Takes lines and exact lengths from a stream, and reads no further ahead than it must. Null means that it is over. */
export class ByteReader {
  private readonly chunks: AsyncIterator<Buffer>;
  private rest: Buffer = Buffer.alloc(0);

  constructor(stream: Readable) {
    this.chunks = stream.on("error", () => {})[Symbol.asyncIterator]();
  }

  async line(): Promise<string | null> {
    let end: number;
    while ((end = this.rest.indexOf("\n")) < 0) {
      const chunk = this.rest.length > MAX_LINE_BYTES ? null : await this.next();
      if (!chunk) return null;
      this.rest = Buffer.concat([this.rest, chunk]);
    }
    const line = this.rest.toString("utf8", 0, end);
    this.rest = this.rest.subarray(end + 1);
    return line;
  }

  async bytes(length: number): Promise<Buffer | null> {
    const parts = [this.rest];
    for (let have = this.rest.length; have < length;) {
      const chunk = await this.next();
      if (!chunk) return null;
      parts.push(chunk);
      have += chunk.length;
    }
    const all = parts.length === 1 ? this.rest : Buffer.concat(parts);
    this.rest = all.length === length ? Buffer.alloc(0) : all.subarray(length);
    return all.subarray(0, length);
  }

  private async next(): Promise<Buffer | null> {
    const result = await this.chunks.next().catch(() => null);
    return result && !result.done ? result.value : null;
  }
}
