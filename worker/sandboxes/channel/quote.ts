/** Quotes a string whose characters each stand for one byte, as file names from a sandbox do, in plain ASCII. */
export function quoteBytes(bytes: string): string {
  const escape = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `$'${bytes.replace(/[^ -~]|['\\]/g, escape)}'`;
}

/** One word for the channel's bash, whose `read` mangles some control characters. */
export function quote(text: string): string {
  return quoteBytes(toBytes(text));
}

export function toBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

export function fromBytes(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}
