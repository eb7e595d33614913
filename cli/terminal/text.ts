/** Control characters but tab and newline, and the marks that reorder a line. */
const ACTIVE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
const COLOURS: Record<string, number> = { PASS: 32, OK: 32, FAIL: 31, ERROR: 33, WARN: 33 };
const COLOURED = new RegExp(`\\b(?:${Object.keys(COLOURS).join("|")})\\b`, "g");

/** Spells out whatever a terminal would obey. The spelling is JSON's, so JSON text keeps its meaning. */
export function inert(text: string): string {
  return text.replace(ACTIVE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function oneLine(text: string, maxLength = Infinity): string {
  const characters = [...inert(text.replace(/\s*[\t\r\n]\s*/g, " "))];
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join("")}…` : characters.join("");
}

export function isInteractive(stream: { isTTY?: boolean }): boolean {
  return Boolean(stream.isTTY) && process.env.TERM !== "dumb";
}

/** Colour is added here, after the text is made inert, so no caller has to tell its own escapes from a stranger's. */
export function forTerminal(text: string, stream: { isTTY?: boolean }): string {
  const safe = inert(text.replaceAll("\r\n", "\n"));
  if (process.env.NO_COLOR || !isInteractive(stream)) return safe;
  return safe.replace(COLOURED, (word) => `\x1b[${COLOURS[word]}m${word}\x1b[39m`);
}
