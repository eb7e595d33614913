import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { OPERATOR } from "@/lib/accounts/viewer";
import { db } from "@/lib/storage/client";
import { publish } from "@/lib/storage/events";
import { storeSuite } from "@/test/boards";
import { importRun } from "@/test/imports";
import { longTrial } from "@/test/long-trial";

const SUITE = "made-up-trials";
const VERDICTS = ["FAIL", "PASS", "FAIL", "FAIL"];
const lineOf = (index) => `${VERDICTS[index]}: what the oracle saw in case ${index}`;

const navLink = (page, nav, name) => page.getByRole("navigation", { name: nav }).getByRole("link", { name });
const stepOf = (page, number) => page.getByRole("article", { name: `Step ${number}`, exact: true });
const rowsOf = (page) => page.getByRole("table", { name: "Trials" }).locator("tbody tr");

async function open(page, address) {
  await page.goto(address);
  // The account's menu appears once the page's script has taken over.
  await page.getByRole("link", { name: "Log in" }).waitFor();
}

/** A link so slow that no page arrives until the function that it gives is called. */
async function holdPages(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(/_rsc=/, (route) => released.then(() => route.continue()));
  return release;
}

let runId, ids;

test.beforeAll(async () => {
  const cases = VERDICTS.map((_, index) => ({ name: `case-${index}`, facets: { tier: 1 } }));
  await storeSuite(SUITE, "ddbench", cases);
  const trials = VERDICTS.map((verdict, index) => {
    const decidingLine = lineOf(index);
    const logs = [{ kind: "oracle", title: "Oracle", text: decidingLine, decidingLine }];
    const findings = index < 2 ? [{ metric: "probing", message: "It looked.", source: "rule", step: 2 }] : [];
    const result = { verdict, reason: "One sentence for all.", logs, findings };
    return { ...longTrial(10), case: `case-${index}`, mode: "symptom", result };
  });
  const run = { name: "Four made-up trials", model: "made-up", agent: "made-up", trials, warnings: [] };
  runId = await importRun(run, { suiteId: SUITE, actor: OPERATOR, visibility: "public" });
  ids = (await db.trial.findMany({ where: { runId }, orderBy: { position: "asc" } })).map(({ id }) => id);
});

test.afterAll(async () => {
  await db.submission.deleteMany({ where: { runs: { some: { suiteId: SUITE } } } });
  await db.suite.deleteMany({ where: { id: SUITE } });
  await publish({ type: "board", suiteId: SUITE });
});

test("a run's table gives each failure's line, is reached by keyboard, and keeps two filters on a slow link", async ({
  page,
}) => {
  await open(page, `/runs/${runId}`);
  await expect(rowsOf(page)).toContainText([lineOf(0), "One sentence for all.", lineOf(2), lineOf(3)]);
  await page.getByRole("link", { name: "Skip to the table of trials" }).first().press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await expect(rowsOf(page).getByRole("link", { name: "case-0" })).toBeFocused();

  const release = await holdPages(page);
  await navLink(page, "Filter by verdict", "FAIL 3").click();
  await navLink(page, "Filter by finding", /2$/).click();
  release();
  await expect(rowsOf(page)).toHaveCount(1);
  await expect(navLink(page, "Filter by verdict")).toHaveText(["All 2", "PASS 1", "FAIL 1", "ERROR 0"]);
  await expect(navLink(page, "Filter by finding").last()).toHaveText(/ 1$/);
});

test("the downloads of runs and of an entry's trials put new columns after the released ones", async ({ request }) => {
  const { entryId } = await db.run.findUniqueOrThrow({ where: { id: runId } });
  const csv = async (path) => (await request.get(`${path}&format=csv`)).text();
  expect(await csv(`/runs/download?suite=${SUITE}`)).toContain("errors,cost usd,provenance,submitted,by,excluded");
  const trials = await csv(`/entries/${entryId}/download?trials=all`);
  expect(trials).toContain("reason,cost usd,deciding line");
  expect(trials).toContain(lineOf(2));
});

test("a link to another page of a table takes the keyboard along", async ({ page }) => {
  await open(page, `/runs/${runId}?cursor=2`);
  await page.getByRole("link", { name: "First page" }).press("Enter");
  await expect(rowsOf(page)).toHaveCount(4);
  await expect(page.locator("#table-of-trials")).toBeFocused();
});

test("each filter of a run's table and of the list of runs can be lifted again", async ({ page }) => {
  await open(page, `/runs/${runId}?verdict=FAIL&finding=probing`);
  await navLink(page, "Filter by verdict", /^All/).click();
  await expect(rowsOf(page)).toHaveCount(2);
  await navLink(page, "Filter by finding", "With or without findings").click();
  await expect(rowsOf(page)).toHaveCount(4);

  const { entryId } = await db.run.findUniqueOrThrow({ where: { id: runId } });
  await open(page, `/runs?suite=${SUITE}&entry=${entryId}`);
  await navLink(page, "Suite", "All suites").click();
  await expect(page).toHaveURL(/\/runs$/);
});

test("panes stay in reach and need no server; Next keeps the pane and the filter; Back shows the trial", async ({
  page,
}) => {
  await open(page, `/runs/${runId}?verdict=FAIL`);
  await rowsOf(page).getByRole("link", { name: "case-0" }).click();
  await page.getByRole("slider").waitFor();
  const release = await holdPages(page);
  await navLink(page, "Panes", "Diff").click();
  await page.locator("#diff").getByRole("link", { name: "step 10" }).click();
  await expect(stepOf(page, 10)).toBeFocused();
  await expect(page).toHaveURL(/step=10/);
  await expect(navLink(page, "Panes", "Oracle output")).toBeInViewport();
  await navLink(page, "Panes", "Oracle output").click();
  await expect(page.getByTitle("The deciding line")).toBeInViewport();
  await navLink(page, "Panes", "Steps").click();
  await expect(stepOf(page, 10)).toBeInViewport();

  await navLink(page, "Panes", "Oracle output").click();
  await page.getByRole("link", { name: "Next trial" }).click();
  await expect(page.getByText("Loading…")).toBeVisible();
  release();
  await expect(page.getByText("Trial 2 of 3 that match")).toBeVisible();
  await expect(page.getByTitle("The deciding line")).toHaveText(lineOf(2));
  await expect(page.getByTitle("The deciding line")).toBeVisible();

  await page.getByRole("link", { name: "Skip to content" }).press("Enter");
  await navLink(page, "Panes", "Diff").click();
  await navLink(page, "Breadcrumb", "Four made-up trials").click();
  await expect(rowsOf(page)).toHaveCount(3);
  await page.goBack();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("case-2");
  await expect(page.locator("#diff")).toBeVisible();
});

test("a step's link names its trial and attempt, and a link to a part opens its pane", async ({ page }) => {
  await db.attempt.create({ data: { trialId: ids[3], number: 2 } });
  await db.trial.update({ where: { id: ids[3] }, data: { attempt: 2 } });
  const linksOfStep = () => stepOf(page, 3).getByRole("link", { name: "Step 3" });
  await page.goto(`/trials/${ids[3]}?attempt=1`);
  await expect(linksOfStep()).toHaveAttribute("href", `/trials/${ids[3]}?attempt=1&step=3`);
  await page.goto(`/trials/compare?a=${ids[0]}&b=${ids[1]}`);
  await page.goto(await linksOfStep().last().getAttribute("href"));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("case-1");
  await expect(stepOf(page, 3)).toBeFocused();

  await page.goto(`/trials/${ids[0]}#oracle`);
  await expect(page.getByTitle("The deciding line")).toBeInViewport();
});

test("the list of runs follows a run to its end", async ({ page }) => {
  await db.run.update({ where: { id: runId }, data: { status: "running" } });
  await open(page, `/runs?suite=${SUITE}`);
  await db.run.update({ where: { id: runId }, data: { status: "done" } });
  await publish({ type: "run", runId });
  await expect(page.getByRole("row", { name: /Four made-up/ })).toContainText("done");
});

test("a trial's page that was kept for visitors is withdrawn at once, though no event says so", async ({ request }) => {
  const get = () => request.get(`/trials/${ids[0]}`);
  const keep = () => expect.poll(async () => (await get()).headers()["x-faultline-cache"]).toBe("hit");
  await keep();
  expect(await (await get()).text()).toContain(lineOf(0));
  await db.suite.update({ where: { id: SUITE }, data: { oracleOutputPublic: false } });
  for (const answer of [get(), request.get(`/runs/${runId}`), request.get(`/runs/${runId}/download`)]) {
    const text = await (await answer).text();
    expect([text.includes("One sentence for all."), text.includes(lineOf(0))]).toEqual([true, false]);
  }
  await keep();
  await db.run.update({ where: { id: runId }, data: { visibility: "private" } });
  expect((await get()).status()).toBe(404);
});

test("charts download as SVG and PNG on white, with title, legend and source", async ({ page, request }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await open(page, "/leaderboards/ddbench/charts");
  const save = async (card, format) => {
    const button = card.getByRole("button", { name: `as ${format}` });
    const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
    return readFileSync(await download.path());
  };
  const cards = page.locator("section:has(> div > div > [data-figure])");
  await expect(page.locator("[data-lazy]:not(:has(svg))")).toHaveCount(0);
  // One that a library draws as SVG, and one that is HTML.
  for (const kind of ["[data-lazy]", "[data-figure]:not(:has([data-lazy]))"]) {
    const card = cards.filter({ has: page.locator(kind) }).first();
    const svg = (await save(card, "SVG")).toString();
    const texts = await page.evaluate(
      (text) =>
        [...new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("text")].map(
          (one) => one.textContent,
        ),
      svg,
    );
    expect(texts).toContain(await card.getByRole("heading", { level: 2 }).textContent());
    expect(texts.join("")).toContain((await card.getByRole("listitem").last().innerText()).split("\n")[0].trim());
    expect(texts.join("")).toContain(page.url());
    expect(texts.join(" ")).toMatch(/DDBench · Tier 1\..*the benchmark's\s+authors/);
    expect(svg).toContain('fill="#17191d"');
    expect(svg).not.toMatch(/var\(|oklab|foreignObject/);
    const png = await save(card, "PNG");
    expect(png.readUInt32BE(16)).toBe(3 * Number(/width="(\d+)"/.exec(svg)[1]));
  }
  await expect(page.locator("html")).not.toHaveAttribute("data-theme");
  for (const icon of await page.locator("link[rel*=icon]").evaluateAll((links) => links.map(({ href }) => href))) {
    expect((await request.get(icon)).headers()["content-type"]).toMatch(/^image/);
  }
});
