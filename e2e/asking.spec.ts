import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { db } from "@/lib/storage/client";
import { startScriptedModel } from "@/test/scripted-model";
import { baselineRun } from "./support/instance";
import { logIn } from "./support/login";

const QUESTION = "Did it read the symptom?";

async function expectAccessible(page) {
  await page.setViewportSize({ width: 375, height: 900 });
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await page.setViewportSize({ width: 1440, height: 900 });
}

test("from a class of failure to its trials, and from a search to the step", async ({ page, request }) => {
  const noOp = await baselineRun(request, "ddbench-starter", "no-op");
  await page.goto(`/entries/${noOp.entryId}`);
  await expect(page.getByText(/failed trials in its public runs, symptom only/)).toBeVisible();
  await page.getByRole("link", { name: `No change made ${noOp.trials.fail / 2}` }).click();
  await expect(page.getByRole("table", { name: "Trials" }).getByRole("rowheader")).toHaveCount(noOp.trials.fail / 2);

  const demo = await baselineRun(request, "ddbench-starter", "demo");
  await page.goto(`/runs/${demo.id}`);
  await page.getByRole("link", { name: "Right files, wrong fix" }).click();
  await expect(page.getByRole("navigation", { name: "Filter by failure" })).toBeVisible();
  await page.locator("#trials").getByRole("link", { name: "Search" }).click();
  await page.getByRole("searchbox").fill("cat SYMPTOM.md");
  await page.keyboard.press("Enter");
  await expect(page.getByText("With a match")).toBeVisible();
  await page.getByRole("searchbox").fill("something else");
  await page.getByLabel("Verdict").selectOption("PASS");
  await page.getByRole("button", { name: "Search", exact: true }).click();
  await page.waitForURL(/verdict=PASS/);
  await page.goBack();
  await expect(page.getByText("With a match")).toBeVisible();
  await expect(page.getByRole("searchbox")).toHaveValue("cat SYMPTOM.md");
  await expect(page.getByLabel("Verdict")).toHaveValue("");
  await expectAccessible(page);
  await page
    .getByRole("link", { name: /^Command, step/ })
    .first()
    .click();
  await expect(page.locator("article[aria-current] mark").first()).toHaveText("cat SYMPTOM.md");
});

test("a scan is estimated, run, filtered by, and checked against labels given by keyboard", async ({
  page,
  request,
}) => {
  const run = await baselineRun(request, "ddbench-starter", "demo");
  const model = await startScriptedModel([{ text: '{"explanation": "It did.", "steps": [1], "answer": true}' }]);
  await logIn(page, "admin");
  await page.goto(`/runs/${run.id}`);
  await page.getByRole("link", { name: "Ask a model" }).click();
  await page.getByLabel("Provider").selectOption("openai-compatible");
  const fields = {
    Question: QUESTION,
    "Model name": "m",
    "Base URL": model.baseUrl,
    "Input price": "1",
    "Output price": "1",
  };
  for (const [label, text] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(text);
  await page.getByRole("button", { name: "Estimate the cost" }).click();
  await expect(page.getByText(`for ${run.trials.total} trials`)).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Cost cap").fill("1");
  await page.getByRole("button", { name: "Start the scan" }).click();
  const rows = page.getByRole("table", { name: "Answers" }).getByRole("rowheader");
  await expect(rows).toHaveCount(run.trials.total, { timeout: 60_000 });
  await model.close();

  await page.getByRole("link", { name: "Label trials" }).click();
  const bar = page.getByRole("region", { name: "Label this trial" });
  for (const [labelled, key] of ["y", "n"].entries()) {
    await expect(bar.getByRole("status")).toHaveText(`${labelled} of ${run.trials.total} labelled`);
    await expect(bar.getByRole("button", { name: "Yes" })).toBeEnabled();
    await expect(page.getByText("model-labelled")).toHaveCount(0);
    await page.keyboard.press(key);
  }
  await expect(bar.getByRole("status")).toContainText("2 of");
  await page.goBack();
  await expect(bar.getByRole("button", { name: /^No/ })).toHaveAttribute("aria-pressed", "true");
  await expect(bar.getByRole("status")).toContainText("2 of");
  await bar.getByLabel("Note").fill("On second thought");
  await page.keyboard.press("Enter");
  await expect.poll(() => db.label.count({ where: { note: "On second thought", value: false } })).toBe(1);
  await bar.getByRole("link", { name: "Done" }).click();
  await expect(page.getByText("Kappa 0.00, n = 2. You disagree on 1.")).toBeVisible();
  await expectAccessible(page);

  await page.goto(`/runs/${run.id}`);
  await expect(page.getByRole("columnheader", { name: QUESTION })).toContainText("model-labelled");
  await page.getByRole("navigation", { name: QUESTION }).getByRole("link", { name: "no", exact: true }).click();
  await expect(page.getByText("No trial matches")).toBeVisible();
});
