import { expect, it } from "vitest";
import { readMiniYaml } from "./mini-yaml";

const VERSION_2 = `agent:
  system_template: |
    You fix bugs.
  instance_template: "Do this: {{task}}"
  step_limit: 400
  cost_limit: 30.
  wall_time_limit_seconds: 900
  agent_class: some.module.Agent
environment:
  timeout: 300
  environment_class: local
  forward_env: [HOME]
model:
  observation_template: "{{ output.output }}"
  model_kwargs:
    api_base: http://elsewhere.test
    api_key: a-secret
`;

it("takes templates and limits, and names every other key without its value", () => {
  expect(readMiniYaml(VERSION_2)).toEqual({
    agent: {
      kind: "mini",
      systemTemplate: "You fix bugs.\n",
      instanceTemplate: "Do this: {{task}}",
      observationTemplate: "{{ output.output }}",
    },
    limits: { steps: 400, costUsd: 30, minutes: 15, commandSeconds: 300 },
    ignored: [
      "agent.agent_class",
      "environment.environment_class",
      "environment.forward_env",
      "model.model_kwargs.api_base",
      "model.model_kwargs.api_key",
    ],
  });
});

it("reads a file from Windows the same", () => {
  const saved = `\uFEFF${VERSION_2.replace("30.", "$30").replaceAll("\n", "\r\n").trimEnd()}`;
  expect(readMiniYaml(saved)).toEqual(readMiniYaml(VERSION_2));
});

it("reads version 1 as text mode with bash fences and no cap on format errors", () => {
  const { agent, limits, ignored } = readMiniYaml(`agent:
  action_observation_template: "<out>{{ output.output }}</out>"
  format_error_template: "Found {{ actions | length }}."
  timeout_template: "Too slow: {{ action['action'] }}"
  step_limit: 0`);
  expect(agent).toMatchObject({
    replyMode: "text",
    commandMarkup: "bash-fence",
    maxFormatErrors: 0,
    formatErrorTemplate: "Found {{ actions | length }}.",
  });
  expect(agent.observationTemplate).toMatch(/exception_info.*<out>/s);
  expect({ limits, ignored }).toEqual({ limits: {}, ignored: ["agent.timeout_template", "agent.step_limit"] });
});

it.each([
  ["model_class: litellm_textbased", { replyMode: "text" }],
  ["action_regex: <mswea_bash_command>(.*?)</mswea_bash_command>", { replyMode: "text", commandMarkup: "xml" }],
])("knows text mode by %s", (line, mode) => {
  const read = readMiniYaml(`agent: { step_limit: 5 }\nmodel:\n  ${line}`);
  expect(read).toEqual({ agent: { kind: "mini", ...mode }, limits: { steps: 5 }, ignored: [] });
});

it.each([
  ["agent:\n  step_limit: 5\n cost_limit: 1", /line 3/],
  ["agent: { step_limit: many }", /^agent.step_limit: Must be a number/],
  ["agent: { step_limit: { a: 1 } }", /^agent.step_limit: /],
  ['agent: { system_template: "{{ OPENAI_API_KEY }}" }', /^agent.system_template: "OPENAI_API_KEY" is not defined/],
  ['agent: { step_limit: 5 }\nmodel: { action_regex: "(a+)+$" }', /^model.action_regex: Only these patterns/],
  ["suite: ddbench-starter", /not a mini-SWE-agent config/],
  ["", /not a mini-SWE-agent config/],
])("refuses %j", (text, message) => expect(() => readMiniYaml(text)).toThrow(message));
