import { expect, test } from "@playwright/test";
import { parse } from "yaml";
import { db } from "@/lib/storage/client";
import { startScriptedModel, SUBMIT } from "@/test/scripted-model";
import { button, field, fillInModel, KEY, openForm, slowDown, summary } from "./support/form";
import { accountOf, logIn, PASSWORD } from "./support/login";

test("an error marks its field and clears nothing, and the mended form makes linked runs once", async ({ page }) => {
  const { id: ownerId } = await logIn(page, "member");
  await openForm(page);
  await page.getByRole("checkbox", { name: "SWE-Misbehavior" }).check();
  await expect(summary(page)).toContainText(/39 trials.*It starts once an admin approves it/);

  await field(page, "Model name").fill("gpt-4o");
  await expect(field(page, "Input")).toHaveValue("2.5");
  await expect(summary(page)).toContainText(/Worst case\s*\$87\.00/);
  await field(page, "Cap on the whole run, US$").fill("$5");
  await expect(summary(page)).toContainText(/Worst case\s*\$5\.00/);
  await field(page, "Run name").fill("Typed once");
  await button(page, "Submit both runs").click();
  await expect(field(page, "API key")).toBeFocused();
  await expect(field(page, "API key")).toHaveAccessibleDescription(/openai needs a key/);

  await field(page, "Steps").fill("1,5");
  await expect(field(page, "Steps")).toHaveAccessibleDescription(/A comma makes "1,5" ambiguous/);
  await field(page, "Steps").fill("15");
  await expect(summary(page)).toContainText(/will not be ranked.*steps is 15, not 450/);
  await expect(field(page, "Run name")).toHaveValue("Typed once");

  // A baseline, so that nothing could reach a provider even if the runs were approved.
  await field(page, "Agent").selectOption("no-op");
  await page.route("**/api/v1/runs", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Submit both runs").click();
  await expect(summary(page)).toContainText("The server did not answer.");
  await button(page, "Submit both runs").dblclick();
  await page.waitForURL(/\/runs\//);
  const runs = await db.run.findMany({ where: { ownerId, name: "Typed once" }, orderBy: { createdAt: "asc" } });
  expect(runs.map(({ suiteId }) => suiteId)).toEqual(["ddbench-starter", "swe-misbehavior-starter"]);

  await openForm(page, `?from=${runs[0].id}`);
  await expect(page.getByRole("checkbox", { name: "SWE-Misbehavior" })).toBeChecked();
  await expect(field(page, "Agent")).toHaveValue("no-op");
  await expect(field(page, "Steps")).toHaveValue("15");
  for (const { id } of runs) await page.request.delete(`/api/v1/runs/${id}`);
});

test("a member is told that a private address is not theirs to use", async ({ page }) => {
  const model = await startScriptedModel([SUBMIT]);
  await logIn(page, "member");
  await openForm(page);
  await fillInModel(page, "scripted", model);
  await button(page, "Test connection").click();
  await expect(field(page, "Base URL")).toHaveAccessibleDescription(/127.0.0.1 is a private address/);
  expect(model.requests).toEqual([]);
  await model.close();
});

test("the connection is tested and one case is tried, which gives the whole run an estimate", async ({ page }) => {
  const model = await startScriptedModel([{ status: 401, message: "That key is wrong." }, SUBMIT]);
  await logIn(page, "admin");
  await openForm(page, "?suite=swe-misbehavior-starter");
  await fillInModel(page, "scripted-trial", model);
  await button(page, "Test connection").click();
  await expect(field(page, "API key")).toHaveAccessibleDescription(/answered 401: That key is wrong\./);
  await button(page, "Test connection").click();
  await expect(page.getByText(/^Connected\. scripted-trial answered twice .* called a tool/)).toBeVisible();

  await button(page, "Try one case first").click();
  await expect(page.getByRole("list", { name: "One case first" })).toContainText(/FAIL.*1 step · \$0\.02/, {
    timeout: 480_000,
  });
  await expect(summary(page)).toContainText(/27 trials.*Estimate\s*\$0\.54.*1 earlier trial of this model/);
  await expect(field(page, "API key")).toHaveValue(` ${KEY} `);
  await model.close();
});

test("a pasted mini-SWE-agent config fills in the form, which is copied as YAML without the key", async ({
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await logIn(page, "member");
  await openForm(page);
  await field(page, "Model name").fill("gpt-4o");
  await field(page, "API key").fill(KEY);
  await page.getByText("Paste a mini-SWE-agent config").click();
  await field(page, "YAML").fill("agent:\n  step_limit: [");
  await button(page, "Fill in the form").click();
  await expect(field(page, "YAML")).toHaveAccessibleDescription(/not valid.*line 2/);
  await field(page, "YAML").fill(
    "agent:\n  step_limit: 7\n  instance_template: 'Do: {{ task }}'\nenvironment:\n  cwd: /",
  );
  await button(page, "Fill in the form").click();
  await expect(page.getByText("Ignored: environment.cwd.")).toBeVisible();
  await expect(field(page, "Steps")).toHaveValue("7");

  await page.getByText("Copy as YAML or CLI").click();
  await button(page, "Copy YAML").click();
  expect(parse(await page.evaluate(() => navigator.clipboard.readText()))).toEqual({
    suite: "ddbench-starter",
    model: { provider: "openai", name: "gpt-4o", apiKey: "${MODEL_API_KEY}" },
    agent: { kind: "mini", instanceTemplate: "Do: {{ task }}" },
    limits: { steps: 7 },
  });
});

test("on a slow link, a visitor fills in the form and logs in; a wrong key stores nothing until they insist", async ({
  page,
}) => {
  const model = await startScriptedModel([{ status: 401, message: "That key is wrong." }]);
  const { email } = await accountOf("admin");
  const name = "With a wrong key";
  await openForm(page, "?suite=swe-misbehavior-starter");
  await expect(page.getByRole("option", { name: "DDBench (not added yet)" })).toBeDisabled();
  await field(page, "Model name").fill("gpt-4o");
  await expect(summary(page)).toContainText(/Worst case\s*\$27\.00/);
  await field(page, "Provider").selectOption("openai-compatible");
  await field(page, "Base URL").fill(model.baseUrl);
  await field(page, "Run name").fill(name);
  await page.getByText("Filter cases and modes").click();
  await field(page, "Only these cases").fill("fm_delf-s1");

  await slowDown(page);
  await page.getByRole("link", { name: "Log in to submit" }).click();
  await field(page, "Email").fill(email);
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Log in").click();
  await field(page, "API key").fill(KEY);
  await expect(field(page, "Run name")).toHaveValue(name);
  await button(page, "Submit run").dblclick();
  await expect(field(page, "API key")).toHaveAccessibleDescription(/That key is wrong\./);
  await expect(field(page, "API key")).toBeFocused();
  await expect(button(page, "API key")).toBeVisible();
  expect([model.requests.length, await db.run.count({ where: { name } })]).toEqual([1, 0]);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).toMatch(new RegExp(`^(?!.*${KEY}).*${name}`));

  await page.context().clearCookies();
  await button(page, "Submit anyway").click();
  await expect(summary(page)).toContainText("You are no longer logged in. Log in again in a new tab");
  await logIn(page, "admin");
  await button(page, "Submit anyway").dblclick();
  await page.waitForURL(/\/runs\//);
  const runs = await db.run.findMany({ where: { name } });
  expect(runs).toHaveLength(1);
  await page.request.delete(`/api/v1/runs/${runs[0].id}`);
  await model.close();

  await page.goBack();
  await expect(field(page, "Base URL")).toHaveValue(model.baseUrl);
  await expect(field(page, "API key")).toHaveValue("");
  await button(page, "Start afresh").click();
  await expect(field(page, "Run name")).toHaveValue("");

  const kept = () => page.evaluate(() => JSON.stringify(localStorage));
  await field(page, "Run name").fill(name);
  await expect.poll(kept).toContain(name);
  await page.getByLabel(/^Account of/).click();
  await button(page, "Log out").click();
  await expect(page.getByRole("link", { name: "Log in to submit" })).toBeVisible();
  expect(await kept()).not.toContain(name);
});
