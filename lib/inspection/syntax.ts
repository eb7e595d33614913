import type { BundledLanguage, Highlighter } from "shiki";
import type { Colouring, DiffLine, Hunk } from "./hunks";

const THEME = "variables";

/** Extensions that are not themselves the name or alias of a grammar. */
const LANGUAGES = new Map(
  Object.entries({ h: "cpp", hpp: "cpp", cc: "cpp", cxx: "cpp", hrl: "erlang", pyi: "python" }),
);

let loading: Promise<Highlighter> | undefined;

async function highlighterFor(path: string): Promise<{ highlighter: Highlighter; lang: BundledLanguage } | null> {
  const { bundledLanguages, createCssVariablesTheme, createHighlighter } = await import("shiki");
  const extension = path.toLowerCase().split(/[./]/).at(-1) ?? "";
  const lang = (LANGUAGES.get(extension) ?? extension) as BundledLanguage;
  if (!Object.hasOwn(bundledLanguages, lang)) return null;
  loading ??= createHighlighter({
    themes: [createCssVariablesTheme({ name: THEME, variablePrefix: "--" })],
    langs: [],
  });
  const highlighter = await loading;
  await highlighter.loadLanguage(lang);
  return { highlighter, lang };
}

/** The colouring of each line of each hunk. Undefined for a file of no known language. */
export async function colourHunks(path: string, hunks: Hunk[]): Promise<Colouring[][] | undefined> {
  const found = await highlighterFor(path);
  if (!found) return undefined;
  const theme = found.highlighter.getTheme(THEME);
  const options = { lang: found.lang, theme, tokenizeMaxLineLength: 300, tokenizeTimeLimit: 100 };
  return hunks.map(({ lines }) => {
    const colours = new Map<DiffLine, Colouring>();
    // Each side is a piece of a real file; the two mixed together are not.
    for (const side of ["before", "after"] as const) {
      const own = lines.filter((line) => line[side] !== undefined);
      const tokens = found.highlighter.codeToTokensBase(own.map(({ text }) => text).join("\n"), options);
      own.forEach((line, index) => {
        const stretches = tokens[index]?.map(({ content, color }): Colouring[number] => {
          const colour = /--token-([a-z]+)/.exec(color ?? "")?.[1];
          return colour ? [content.length, colour] : [content.length];
        });
        colours.set(line, stretches ?? []);
      });
    }
    return lines.map((line) => colours.get(line) ?? []);
  });
}
