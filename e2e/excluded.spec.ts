import { mkdtempSync } from "node:fs";
import path from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { db } from "@/lib/storage/client";
import { addSuite } from "@/lib/suites/add";
import { answering, tinyCase, tinyEntry, tinySuite, writeTree } from "@/test/ddbench/tiny-suite";
import { byTurn, startScriptedModel, SUBMIT } from "@/test/scripted-model";
import { button, field, fillInModel, isConnectionTest, openForm, summary } from "./support/form";
import { logIn } from "./support/login";

test("a broken case is excluded on the run, the board and its page, until an admin overrules that", async ({
  page,
  browser,
  baseURL,
}) => {
  const files = tinySuite(
    {},
    {
      "registry/case_registry.json": {
        version: "2.0.0",
        cases: ["works", "broken"].map((case_id) => tinyEntry({ case_id })),
      },
      ...tinyCase("works"),
      ...tinyCase("broken"),
      "cases-solution/works/gold.patch": answering("exit 0 # the known fix"),
      "cases/broken/reproduce.sh": 'cat "$BENCH_WORKDIR/answer.sh"; exit 1',
    },
  );
  await addSuite({
    id: "checked",
    path: writeTree(mkdtempSync(path.join(process.env.FAULTLINE_DATA_DIR, "suite-")), files),
  });
  const model = await startScriptedModel(byTurn([{ command: "echo 'exit 0' | tee answer.sh other.sh" }, SUBMIT]));
  const cause = "The reference patch never passes.";

  await logIn(page, "admin");
  await openForm(page, "?suite=checked");
  await fillInModel(page, "scripted", model);
  await page.getByRole("checkbox", { name: "Run as DDBench’s authors did" }).check();
  await expect(summary(page)).toContainText("4 trials");
  await button(page, "Submit run").click();
  await expect(page.locator("h1 ~ span")).toHaveText(["done", "executed", "ranked", "with network"]);
  await expect(page.getByText("1 case is excluded.")).toBeVisible();
  await expect(page.getByText(`broken: ${cause}`)).toBeVisible();
  expect(model.requests.filter((request) => !isConnectionTest(request)).map(({ body }) => body.temperature)).toEqual([
    0, 0, 0, 0,
  ]);
  await model.close();
  const runPage = page.url();

  await page.getByRole("link", { name: "works", exact: true }).first().click();
  await expect(page.locator("#reference")).toContainText(/the same files, and 1 other.*other\.sh.*the known fix/);
  const visitor = await browser.newPage({ baseURL });
  await visitor.goto(page.url());
  await expect(visitor.locator("#diff")).toContainText("other.sh");
  expect(await visitor.content()).not.toContain("the known fix");

  await visitor.goto("/runs?suite=checked");
  await expect(visitor.getByRole("table", { name: "Runs" })).toContainText("2 of 2");
  await visitor.goto("/leaderboards/checked");
  await expect(visitor.getByText("2 cases, less 1 excluded")).toBeVisible();
  await visitor.getByRole("link", { name: "broken" }).click();
  await expect(visitor.getByText(/This case is excluded.*never passes/)).toBeVisible();
  expect(await visitor.content()).not.toContain("The output with the reference patch");
  const { items } = await (await visitor.request.get("/api/v1/suites/checked/cases")).json();
  expect(items.map(({ excluded }) => excluded)).toEqual([null, expect.stringContaining(cause)]);

  await page.goto("/admin/suites");
  await page.getByRole("link", { name: "1 excluded" }).click();
  await page.getByRole("link", { name: "broken" }).click();
  await page.getByText("The output with the reference patch").click();
  await expect(page.getByText("exit 0", { exact: true })).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await button(page, "Exclude…").click();
  await field(page, "Public reason").fill("Too easy.");
  await button(page, "Exclude the case").click();
  await expect(page.getByText("An admin excluded it: Too easy.")).toBeVisible();
  await button(page, "Count it anyway").click();
  await expect(button(page, "Go by the check")).toHaveCount(2);
  await page.goto(runPage);
  await expect(page.getByText("No. 2 trials did not finish.")).toBeVisible();

  // The other specs count the suites.
  await page.request.delete(`/api/v1/runs/${runPage.split("/").at(-1)}`);
  await db.suite.delete({ where: { id: "checked" } });
});
