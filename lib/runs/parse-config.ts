import { Problem } from "@/lib/errors";
import { forgivingParser } from "@/lib/input/forgiving";
import { RunConfig } from "./config";

const parse = forgivingParser(RunConfig);

/** The one reader of configs, for the form, the API and the command line. */
export function parseRunConfig(input: unknown): RunConfig {
  if (typeof input !== "object" || input === null || Array.isArray(input)) {
    throw new Problem("invalid_input", "A config is a mapping with at least the keys suite and agent.");
  }
  const config = parse(input);
  if (config.model?.baseUrl) config.model.baseUrl = config.model.baseUrl.trim().replace(/\/+$/, "");
  if (config.model?.apiKey === "") delete config.model.apiKey;
  return config;
}
