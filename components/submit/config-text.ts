import { stringify } from "yaml";
import type { TypedConfig } from "./draft-config";

const KEY_VARIABLE = "MODEL_API_KEY";

function takesKey({ model }: TypedConfig): boolean {
  return model !== undefined && (model.apiKey !== undefined || model.baseUrl === undefined);
}

/** The key is never written out: the command line takes it from a variable. */
export function yamlOf(config: TypedConfig): string {
  const model = takesKey(config) ? { ...config.model, apiKey: `\${${KEY_VARIABLE}}` } : config.model;
  return stringify({ ...config, model }, { lineWidth: 0 });
}

/** No line of the YAML can end the here-document, since typed text is always indented or follows a key. */
export function commandOf(config: TypedConfig, origin: string): string {
  const secrets = ["FAULTLINE_TOKEN", ...(takesKey(config) ? [KEY_VARIABLE] : [])];
  return [
    `cat > run.yaml <<'YAML'\n${yamlOf(config)}YAML`,
    `# Export ${secrets.join(" and ")} first.`,
    `FAULTLINE_URL='${origin}' faultline run run.yaml --wait\n`,
  ].join("\n");
}
