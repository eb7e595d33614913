import { expect, it, onTestFinished } from "vitest";
import { freePort } from "@/cli/startup/ports";
import { scriptedEndpoint } from "@/test/gateway";
import { SIGNATURE } from "@/test/provider-rules";
import { startScriptedModel } from "@/test/scripted-model";
import { probe } from "./test-connection";

async function test(script, agent, endpoint = {}) {
  const server = await startScriptedModel(script);
  onTestFinished(() => server.close());
  return {
    result: await probe({ ...scriptedEndpoint(server.baseUrl), ...endpoint }, agent),
    requests: server.requests,
  };
}

it.each([
  ["mini", false],
  ["openhands", false],
  ["claude-code", true],
  ["codex", true],
])("makes two turns with a tool call, as %s would", async (kind, streams) => {
  const endpoint = { provider: "anthropic", name: "claude-opus-4-6", reasoningEffort: "high" };
  const { result, requests } = await test([{ command: "echo OK" }, { text: "Done." }], { kind }, endpoint);
  expect(result).toEqual({ ok: true, message: expect.stringContaining("and called a tool") });
  expect(requests.map(({ body }) => Boolean(body.stream))).toEqual([streams, streams]);
  expect(requests[1].text).toMatch(new RegExp(`${SIGNATURE}.*tool_result`));
});

it.each(["mini", "codex"])("meets what the second step of %s would meet", async (kind) => {
  const { result } = await test([{ command: "ls" }, { status: 400, message: "No role tool here." }], { kind });
  expect(result).toEqual({ ok: false, message: "The model's endpoint answered 400: No role tool here." });
});

it("warns of a model that calls no tool, but only if the agent needs one", async () => {
  expect((await test([{ text: "OK" }], { kind: "mini" })).result.warning).toContain("called no tool");
  for (const agent of [{ kind: "mini", replyMode: "text" }, { kind: "smolagents" }]) {
    const { result, requests } = await test([{ text: "OK" }], agent);
    expect(result).toEqual({ ok: true, message: expect.stringContaining("answered twice") });
    expect(requests.map(({ body }) => body.tools)).toEqual([undefined, undefined]);
  }
});

it.each([
  [{ status: 401, message: "Incorrect API key provided." }, "model.apiKey"],
  [{ status: 400, message: "API key not valid. Please pass a valid API key." }, "model.apiKey"],
  [{ status: 429, message: "You exceeded your current quota." }, "model.apiKey"],
  [{ status: 404, message: "The model `gpt-9` does not exist or you do not have access to it." }, "model.name"],
  [{ status: 403, body: "<!-- a proxy --><html><title>Just a moment</title></html>" }, "model.baseUrl"],
  [{ status: 404, message: "model: claude-9" }, "model.name"],
  [{ status: 400, message: "x/y is not a valid model ID" }, "model.name"],
  [{ status: 404, message: "Not Found" }, "model.baseUrl"],
  [{ status: 503, message: "Overloaded" }, undefined],
])("points %j to the field %s", async (reply, field) => {
  const { result } = await test([reply], { kind: "mini" });
  expect([result.ok, result.field]).toEqual([false, field]);
});

it("says in plain words what is wrong with an address", async () => {
  const server = await startScriptedModel([{ status: 404, message: "Not Found" }]);
  onTestFinished(() => server.close());
  const probed = (baseUrl) => probe(scriptedEndpoint(baseUrl), { kind: "mini" });
  const saying = (words) => ({ ok: false, field: "model.baseUrl", message: expect.stringContaining(words) });
  expect(await probed(server.baseUrl.replace("/v1", ""))).toEqual(saying('Does the base URL lack "/v1"?'));
  expect(await probed(server.baseUrl.replace("http", "https"))).toEqual(saying('Begin the base URL with "http://".'));
  expect(await probed(`http://127.0.0.1:${await freePort()}/v1`)).toEqual(saying("nothing listens at that address"));
});
