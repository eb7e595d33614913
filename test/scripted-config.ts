import { onTestFinished } from "vitest";
import { startScriptedModel } from "./scripted-model";

/** With the scripted model's default tokens, a call costs this much. */
export const CALL_USD = 0.02;

export const KEY = "a-key-that-must-never-be-shown-1234";

/** A scripted model for the current test, and the part of a config that runs `mini` on it. */
export async function scriptedConfig(script, model = {}) {
  const server = await startScriptedModel(script);
  onTestFinished(() => server.close());
  const price = { input: 10, output: 100 };
  return {
    server,
    config: {
      agent: { kind: "mini" },
      model: { provider: "openai-compatible", name: "scripted", baseUrl: server.baseUrl, apiKey: KEY, price, ...model },
    },
  };
}
