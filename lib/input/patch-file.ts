import { decodeText, utf16EncodingOf } from "./decode";

const UTF8_BOM = "\xef\xbb\xbf";

/**
 * Undoes what shells, editors and JSON writers do to a patch: UTF-16, a byte order mark, CRLF or CR throughout, a lost
 * last line end. Any other byte stays, since the files that it changes may be in any encoding.
 */
export function patchFromFile(bytes: Buffer): Buffer {
  let text = (utf16EncodingOf(bytes) ? Buffer.from(decodeText(bytes, "The patch")) : bytes).toString("latin1");
  if (text.startsWith(UTF8_BOM)) text = text.slice(UTF8_BOM.length);
  if (!text.slice(0, -1).includes("\n")) text = text.replace(/\r\n?/g, "\n");
  // Git ends its own header lines with LF even for a file that has CRLF.
  if (!/(?<!\r)\n/.test(text)) text = text.replaceAll("\r\n", "\n");
  return Buffer.from(text && !text.endsWith("\n") ? `${text}\n` : text, "latin1");
}
