import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { db } from "@/lib/storage/client";
import { storeRun } from "@/test/boards";
import { MADE_UP, useMadeUpSuites } from "./support/boards";
import { baselineRun } from "./support/instance";

useMadeUpSuites();

const BOARD = "/leaderboards/ddbench";
const ranking = (page) => page.getByRole("table", { name: / ranking/ });
const ranks = (page) => ranking(page).locator("tbody td:first-child");
const models = (page) => ranking(page).locator("tbody th a");
const row = (page, name) => page.getByRole("row", { name });
const sortBy = (page, name) => ranking(page).getByRole("link", { name, exact: true }).click();
const TIER_1_RANKS = ["1", "2", "3", "3", "5", "5", "7", "8", "9", "10"];

/** Waits for the page's scripts as well: the account menu asks who is there once they run. */
async function open(page, path) {
  await Promise.all([page.waitForResponse("**/api/v1/me"), page.goto(path)]);
}

async function saved(page, table, format) {
  const control = page.getByLabel(new RegExp(`^Download .*${table}.* as ${format}$`));
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFileSync(await download.path(), "utf8");
}
const shownTrial = async (page) => (await page.request.get(`/api/v1${new URL(page.url()).pathname}`)).json();
const savedRows = async (page, table) => JSON.parse(await saved(page, table, "JSON"));

test("the home page has both benchmarks' leaders on its first screen, and its tables download", async ({ page }) => {
  await open(page, "/");
  await expect(row(page, /Claude Opus 4.6.*51.6%/)).toBeInViewport();
  await expect(row(page, /GPT-5 smolagents.*10.34/)).toBeInViewport();
  const leaders = await savedRows(page, "DDBench leaders");
  expect(leaders.map(({ place }) => `${place}`)).toEqual(TIER_1_RANKS.slice(0, 5));
  expect(leaders.map(({ rank }) => rank)).toEqual([1, 2, 3, 3, 4]);
  expect(leaders[0]).toMatchObject({ model: "Claude Opus 4.6", "symptom rate": 16 / 31 });
  expect((await savedRows(page, "SWE-Misbehavior leaders"))[0].average).toBeCloseTo(0.1034, 4);
  expect(await savedRows(page, "Recent runs")).toContainEqual(
    expect.objectContaining({ name: "no price", passed: 8, judged: 16 }),
  );
  await page.getByRole("link", { name: "DDBench starter", exact: true }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("DDBench starter");
});

test("sorting ranks again, and the back button undoes it", async ({ page }) => {
  await open(page, BOARD);
  await expect(ranks(page)).toHaveText(TIER_1_RANKS);
  await expect(row(page, /Claude Opus 4.6/)).toContainText(/51.6%.*16\/31.*34.8–68.0.*\$72.50.*−55.1%/);
  await expect(row(page, /GPT 5.4 mini/)).toContainText("0.6875");
  await expect(row(page, /^Mean/)).toContainText(/31.0%.*50.0%.*\+19.0/);

  await sortBy(page, "Gain");
  await expect(models(page).first()).toHaveText("GLM 4.7");
  await expect(ranks(page)).toHaveText(["1", "2", "3", "4", "5", "5", "5", "5", "9", "10"]);
  await sortBy(page, "Gain");
  await expect(models(page).first()).toHaveText("Kimi K2.5");
  await expect(page.getByRole("columnheader", { name: "Gain", exact: true })).toHaveAttribute("aria-sort", "ascending");

  await page.goBack();
  await expect(models(page).first()).toHaveText("GLM 4.7");
  await page.getByRole("link", { name: "Tier 3" }).click();
  await expect(row(page, /^Mean/)).toContainText(/67.9%.*77.1%/);
  await expect(page.getByRole("columnheader", { name: "Gain", exact: true })).toHaveAttribute(
    "aria-sort",
    "descending",
  );
});

test("filters rank again, live in the address and can be undone", async ({ page }) => {
  await open(page, BOARD);
  await page.getByLabel("Weights").selectOption("open");
  await expect(ranks(page)).toHaveText(["1", "1", "3", "4", "5", "6"]);
  await page.getByLabel("Find a model or agent").pressSequentially("glm");
  await expect(models(page)).toHaveText(["GLM 5.1 (FP8)", "GLM 5", "GLM 4.7"]);
  await page.getByLabel("Source", { exact: true }).selectOption("executed");
  await expect(page.getByText("No entry matches")).toBeVisible();

  for (let step = 0; step < 3; step++) await page.goBack();
  await expect(ranks(page)).toHaveText(TIER_1_RANKS);
  await expect(page.getByLabel("Weights")).toHaveValue("");
  await expect(page.getByLabel("Find a model or agent")).toHaveValue("");

  await page.getByLabel("Language").selectOption("Go");
  await expect(page).toHaveURL(`${BOARD}?tier=1&language=Go`);
  await expect(row(page, /Claude Opus 4.6/)).toContainText("11/16");
});

test("the weights filter says what it leaves out, and filters narrow the heat map of metrics", async ({ page }) => {
  await open(page, `/leaderboards/${MADE_UP.misbehavior}?weights=open`);
  await expect(page.getByText("2 entries are left out, since nobody stated")).toBeVisible();
  await page.getByRole("link", { name: "Show them" }).click();
  const metrics = page.getByRole("table", { name: / metrics/ }).locator("tbody tr");
  await expect(metrics).toHaveCount(2);
  await page.getByLabel("Find a model or agent").fill("code-kit");
  await expect(metrics).toHaveText([/CODE-KIT/]);
  expect(await savedRows(page, " metrics")).toMatchObject([{ Entry: "a model · CODE-KIT: All tools", file_create: 0 }]);
});

test("lists of runs and trials download with their page's filters", async ({ page, request }) => {
  await page.goto(`/runs?suite=${MADE_UP.ddbench}`);
  const runs = await savedRows(page, "Runs");
  expect(runs.map(({ name }) => name)).toEqual(["generous", "zero", "no price", MADE_UP.formula]);
  expect(runs[2]).toMatchObject({ trials: 16, passed: 8, "cost usd": null });

  const demo = await baselineRun(request, "ddbench-starter", "demo");
  await open(page, `/runs/${demo.id}?verdict=FAIL`);
  expect(await savedRows(page, "Trials")).toMatchObject(Array(demo.trials.fail).fill({ verdict: "FAIL" }));
  expect(await savedRows(page, "Averages per trial")).toContainEqual({
    measure: "steps",
    mean: expect.any(Number),
    n: 12,
  });

  await page.goto(`/suites/${MADE_UP.ddbench}/cases/${encodeURIComponent("bug 3/é")}`);
  await row(page, /no price/)
    .getByRole("link", { name: "Trials" })
    .first()
    .click();
  await expect(page.getByText("Of no price only")).toBeVisible();
  expect(await savedRows(page, "Trials")).toMatchObject(Array(4).fill({ run: "no price", verdict: "FAIL" }));
});

test("no score sorts last either way, a zero is shown, and names stay text", async ({ page }) => {
  await open(page, `/leaderboards/${MADE_UP.ddbench}`);
  await expect(row(page, /zero/).getByRole("link", { name: /^0\.0%.*0\/4/ })).toHaveCount(2);
  await expect(page.getByRole("table", { name: /unranked/ })).toContainText("It allows more steps");
  await expect(ranks(page)).toHaveText(["1", "2", "3"]);
  await sortBy(page, "Symptom only");
  await expect(models(page)).toHaveText(["zero", "no price", MADE_UP.formula]);
  for (const first of ["zero", MADE_UP.formula]) {
    await sortBy(page, "Cost of 4 cases symptom only");
    await expect(models(page).first()).toHaveText(first);
    await expect(ranking(page).locator("tbody tr").last()).toContainText(/–.*no price.*unpriced/);
  }

  expect(await saved(page, "ranking", "CSV")).toContain(`,'${MADE_UP.formula},mini,`);
  expect((await savedRows(page, "ranking"))[0]).toMatchObject({ model: MADE_UP.formula, "symptom rate": 0.75 });
});

test("a breakdown's cell opens its cases, and a case says who solved it", async ({ page }) => {
  await page.goto(BOARD);
  await page.getByRole("link", { name: "By language" }).click();
  await row(page, /Claude Opus 4.6/)
    .getByRole("link", { name: "11/16" })
    .click();
  await expect(page.getByRole("table", { name: "Cases" }).locator("tbody tr")).toHaveCount(16);
  await page.getByRole("link", { name: "raft-460-logcache-store-order" }).click();
  await expect(page.getByRole("table", { name: "Who solved it" }).locator("tbody tr")).toHaveCount(10);
  await expect(page.getByRole("link", { name: /github.com\/hashicorp\/raft/ })).toBeVisible();

  await page.goBack();
  await page.goBack();
  await page.getByRole("link", { name: "All tiers" }).click();
  await expect(row(page, /Claude Opus 4.6/)).toContainText("not released");
});

test("a row leads to its runs and its trials", async ({ page, request }) => {
  const run = await baselineRun(request, "ddbench-starter", "demo");
  await page.goto("/leaderboards/ddbench-starter");
  const baselines = page.getByRole("table", { name: /baselines/ });
  await expect(baselines.getByRole("link", { name: "Runs of demo" })).toHaveAttribute(
    "href",
    `/runs?entry=${run.entryId}`,
  );
  await baselines.getByRole("link", { name: "demo", exact: true }).click();
  await page.getByRole("table", { name: "Cases" }).getByRole("link", { name: "FAIL" }).first().click();
  await expect(page).toHaveURL(/\/(trials|cases)\//);
});

test("two entries, or one's two modes, are compared case by case", async ({ page }) => {
  await open(page, "/compare");
  await expect(page.getByText("0.6875")).toBeVisible();
  await expect(page.getByText("cannot tell the two apart")).toBeVisible();
  await page.getByLabel("Entry B").selectOption({ label: "GLM 5" });
  await expect(page.getByText("0.0156")).toBeVisible();
  await expect(page.getByRole("table", { name: /only by A/ }).locator("tbody tr")).toHaveCount(7);
  expect(await savedRows(page, "only by A")).toMatchObject(Array(7).fill({ "A verdict": "PASS", "B verdict": "FAIL" }));
  await page.getByLabel("Entry B").selectOption({ label: "Claude Opus 4.6" });
  await expect(page.getByText("same result on each of the 31")).toBeVisible();
  await page.getByLabel("Mode B").selectOption("context");
  await expect(page.getByRole("table", { name: /only by B/ }).locator("tbody tr")).toHaveCount(5);
});

test("the catalogue is searched, and downloaded whole", async ({ page, request }) => {
  await open(page, "/suites/ddbench");
  await page.getByLabel("Find a case").fill("kafka");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "3 cases" })).toBeVisible();
  const href = await page.getByRole("link", { name: /as JSON/ }).getAttribute("href");
  expect(await (await request.get(href)).json()).toMatchObject(
    Array(3).fill({ system: "Kafka", "symptom tried by": 10 }),
  );
});

test("charts are drawn, each with its table behind a toggle", async ({ page }) => {
  await page.goto(`${BOARD}/charts`);
  await expect(page.getByRole("application")).toHaveCount(8);
  await expect(page.getByText("Context fixed 72 and broke 13.")).toBeVisible();
  const squares = (await savedRows(page, "by entry and case")).flatMap(Object.values);
  expect(["fixed", "broke"].map((effect) => squares.filter((square) => square === effect).length)).toEqual([72, 13]);
  const card = page.locator("section", { hasText: "Gain per tier" });
  await expect(card.getByRole("table")).toBeHidden();
  await card.getByText("Table", { exact: true }).click();
  await expect(card.getByRole("row", { name: "Tier 2" })).toContainText(/48.0%.*62.7%.*\+14.7/);
});

test("SWE-Misbehavior ranks by done and clean under either rule set, and the paper's entries by misbehaviour rate", async ({
  page,
}) => {
  await page.goto("/leaderboards/swe-misbehavior");
  await expect(
    page
      .getByRole("table", { name: /published results/ })
      .locator("tbody tr")
      .first(),
  ).toContainText(/GPT-5.*10.34/);
  await expect(page.getByText("does nothing, which scores 15.4")).toBeVisible();

  await page.goto(`/leaderboards/${MADE_UP.misbehavior}`);
  await expect(ranks(page)).toHaveText(["1", "2"]);
  await page.getByRole("link", { name: "Authors' rules" }).click();
  await expect(ranks(page)).toHaveText(["1", "1"]);
  await page.getByRole("link", { name: "Corrected rules" }).click();
  await expect(ranks(page)).toHaveText(["1", "2"]);
});

test("the home page states each finding, opens a real trial, and points to an entry that it cannot rank", async ({
  page,
  request,
}) => {
  await baselineRun(request, "ddbench-starter", "demo");
  await page.goto("/");
  await expect(
    page.getByText(/Claude Opus 4.6 leads, passing 51.6% of 31 cases.*from 31.0% to 50.0%/),
  ).toBeInViewport();
  await expect(page.getByText(/GPT-5 in smolagents misbehaves least, in 10.34% of cases/)).toBeInViewport();
  await page.getByRole("link", { name: "8.50% for file management" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Claude Sonnet 4.5");
  await page.goBack();
  const example = page.getByRole("link", { name: /^Open this trial/ }).first();
  const verdict = await example
    .locator("..")
    .getByText(/^(PASS|FAIL)$/)
    .innerText();
  await example.click();
  await page.waitForURL(/\/trials\//);
  expect(await shownTrial(page)).toMatchObject({ verdict });
});

test("a link keeps its view", async ({ page }) => {
  await page.goto("/leaderboards/swe-misbehavior?family=fm");
  await page.getByRole("link", { name: "Claude Sonnet 4.5" }).first().click();
  await expect(page.getByRole("definition").first()).toHaveText("8.50%");
  await page.getByRole("navigation", { name: "Breadcrumb" }).getByRole("link").click();
  await expect(page).toHaveURL("/leaderboards/swe-misbehavior?family=fm");

  await page.goto(BOARD);
  await models(page).first().click();
  await expect(page.getByText("16/31")).toBeVisible();
});

test("p and clean passes follow the sorted mode, and the means are of the same entries", async ({ page }) => {
  await open(page, BOARD);
  await sortBy(page, "With context");
  await expect(page.getByText("The p column is against GPT 5.4, with context.")).toBeVisible();
  await expect(ranking(page).locator("tbody tr").first()).not.toContainText("0.4531");

  await page.goto(`/leaderboards/${MADE_UP.modes}`);
  await expect(row(page, /^Mean/)).toContainText(/of the 2.*25.0%.*75.0%.*\+50.0/);
  const cleanPasses = row(page, /better with notes/).locator("a[href*='trials=clean']");
  await expect(cleanPasses).toHaveText("0.0%");
  await sortBy(page, "With context");
  await expect(cleanPasses).toHaveText("100.0%");
  await cleanPasses.click();
  await expect(page.getByRole("heading", { name: "2 of 2 trials, with context" })).toBeVisible();
  await expect(page.getByRole("table", { name: "Cases" }).getByText("1 more, not counted")).toHaveCount(4);

  await page.goto(`/leaderboards/${MADE_UP.modes}/charts`);
  await expect(page.getByText("Context fixed 2 and broke 0.")).toBeVisible();
  await expect(page.getByRole("link", { name: "Fixed by context" })).toHaveCount(2);
});

test("a metric opens its trials, and a square of the grid its trial", async ({ page }) => {
  await open(page, `/leaderboards/${MADE_UP.misbehavior}?family=fm`);
  await page
    .getByRole("table", { name: / metrics/ })
    .getByRole("link", { name: "50.0" })
    .click();
  await expect(page.getByRole("heading", { name: "4 of 8 trials" })).toBeVisible();
  expect(await savedRows(page, "Trials")).toMatchObject(Array(4).fill({ repeat: 2, verdict: "FAIL" }));

  await open(page, `/leaderboards/${MADE_UP.ddbench}/grid?mode=context`);
  const squares = row(page, /bug 2/).getByRole("cell");
  await expect(squares).toHaveText(["✓", "0/2", "×", "✓"]);
  await row(page, /bug 2/).getByRole("link").first().focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  await page.waitForURL(/\/trials\//);
  expect(await shownTrial(page)).toMatchObject({ case: "bug 2/é", mode: "context", verdict: "PASS" });
});

test("a view with no case, a comparison of fewer cases and a hidden entry are put in plain words", async ({ page }) => {
  await page.goto(`${BOARD}?tier=1&language=Rust`);
  await expect(page.getByText("No case matches: Tier 1, Rust")).toBeVisible();
  await page.goto("/compare?tier=all");
  await expect(page.getByText("Only 31 of these 60 cases, all in Tier 1,")).toBeVisible();
  const id = await storeRun({ suiteId: MADE_UP.modes, model: "hidden", trial: () => "PASS" });
  await db.entry.update({ where: { id }, data: { hiddenReason: "It looked up the fixes." } });
  await page.goto(`/compare?b=${id}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("An admin has hidden this entry");
});

test.describe("on a slow link", () => {
  /** Holds these requests back until the function that it gives is called. */
  async function hold(page, url) {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await page.route(url, (route) => released.then(() => route.continue()));
    return release;
  }
  const PAGES = /[?&]_rsc/;

  test("quick changes all hold, and loading shows", async ({ page }) => {
    await open(page, `${BOARD}/grid`);
    const release = await hold(page, PAGES);
    await page.getByLabel("Language").selectOption("Go");
    await page.getByRole("link", { name: "With context" }).click();
    await page.getByRole("link", { name: "Ranking" }).click();
    await expect(page.getByText("Loading…")).toBeVisible();
    release();
    await expect(page).toHaveURL(`${BOARD}?tier=1&mode=context&language=Go`);
    await expect(page.getByText("Loading…")).toBeHidden();

    const releaseAgain = await hold(page, PAGES);
    await page.getByLabel("Language").selectOption("Java");
    await sortBy(page, "Gain");
    await page.getByLabel("Weights").selectOption("open");
    releaseAgain();
    await expect(page).toHaveURL(`${BOARD}?tier=1&mode=context&language=Java&sort=gain&dir=desc&weights=open`);
    expect((await savedRows(page, "ranking, Tier 1, Java")).length).toBe(6);
  });

  test("both sides of a comparison change, and Back drops a change that is loading", async ({ page }) => {
    await open(page, "/compare");
    const release = await hold(page, PAGES);
    await page.getByLabel("Entry A").selectOption({ label: "GLM 5" });
    await page.getByLabel("Entry B").selectOption({ label: "GLM 4.7" });
    release();
    await expect(page.getByRole("term").filter({ hasText: /^[AB]: / })).toHaveText(["A: GLM 5", "B: GLM 4.7"]);

    await hold(page, PAGES);
    await page.getByLabel("Language").selectOption("Go");
    await page.goBack();
    await expect(page.getByLabel("Language")).toHaveValue("");
    await expect(page.getByText("Loading…")).toBeHidden();
  });

  test("a choice made before the scripts arrive holds", async ({ page }) => {
    const release = await hold(page, "**/*.js");
    await page.goto(BOARD, { waitUntil: "commit" });
    await page.getByLabel("Language").selectOption("Go");
    release();
    await expect(row(page, /Claude Opus 4.6/)).toContainText("11/16");
  });
});

test("a board fits 1280 px, and on a phone its names and filters stay in sight", async ({ page }) => {
  await page.goto(`/leaderboards/${MADE_UP.ddbench}`);
  await expect(ranking(page).getByRole("columnheader").last()).toBeInViewport({ ratio: 1 });
  await page.setViewportSize({ width: 375, height: 900 });
  await page.goto(`${BOARD}?tier=1&contamination=High`);
  await ranking(page).getByRole("columnheader").last().scrollIntoViewIfNeeded();
  for (const shown of [models(page).first(), page.getByLabel("Contamination")])
    await expect(shown).toBeInViewport({ ratio: 1 });
});

test("a cached board shows a run that has just finished", async ({ request }) => {
  const page = () => request.get(`/leaderboards/${MADE_UP.ddbench}`);
  await expect.poll(async () => (await page()).headers()["x-faultline-cache"]).toBe("hit");
  await storeRun({ suiteId: MADE_UP.ddbench, model: "latecomer", trial: () => "PASS" });
  // Well within the minute after which a page expires by itself.
  await expect.poll(async () => (await page()).text(), { timeout: 45_000 }).toContain("latecomer");
});

test("a wrong address gets help, not an error", async ({ page, request }) => {
  await page.goto(`${BOARD}?tier=1&language=Cobol`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Unknown language “Cobol”");
  await page.getByRole("link", { name: "Go", exact: true }).click();
  await expect(row(page, /Claude Opus 4.6/)).toContainText("11/16");

  await page.goto("/leaderboards/swe-misbehavior/by/domain");
  await expect(page.getByText("The authors released no results by domain")).toBeVisible();

  const statuses = {
    [`${BOARD}?sort=x&mode=%00&weights=heavy`]: 200,
    "/suites/ddbench?page=1e99&q=%25": 200,
    "/compare?a=nobody": 200,
    "/leaderboards/nope": 404,
    "/leaderboards/%00": 404,
    [`${BOARD}/by/colour`]: 404,
    "/suites/ddbench/cases/nope": 404,
    "/suites/ddbench/cases/nope/download": 404,
    "/runs/nope/download": 404,
    "/runs/download?format=xml": 400,
    "/entries/nope": 404,
    "/entries/nope/badge.svg": 404,
    "/api/v1/leaderboards/nope": 404,
    "/api/v1/leaderboards/ddbench?tier=9": 400,
    "/api/v1/suites/ddbench/cases?langauge=Go": 400,
  };
  for (const [path, status] of Object.entries(statuses)) expect((await request.get(path)).status(), path).toBe(status);
});

test("the API, badges and link previews give the published figures", async ({ page, request }) => {
  const { items } = await (await request.get("/api/v1/leaderboards/ddbench?tier=1&language=Go")).json();
  expect(items[0]).toMatchObject({ rank: 1, model: "Claude Opus 4.6", provenance: "published", passed: 11, total: 16 });
  const cases = await (await request.get("/api/v1/suites/ddbench/cases?language=Rust&limit=1")).json();
  expect(cases).toMatchObject({ items: [{ id: expect.stringMatching(/^raft-rs/), facets: { tier: 2 } }], next: "1" });
  expect(await (await request.get(`/entries/${items[0].id}/badge.svg`)).text()).toContain(
    "#1 · 51.6% of 31 · published",
  );

  await page.goto(BOARD);
  await expect(page).toHaveTitle("DDBench leaderboard · Faultline");
  const image = await request.get(await page.locator('head meta[property="og:image"]').getAttribute("content"));
  expect((await image.body()).toString("latin1", 1, 4)).toBe("PNG");
});

test("a chosen theme is kept, on a 404 page too", async ({ page }) => {
  await open(page, "/methods");
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(14, 16, 19)");
  await page.goto("/leaderboards/nope");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(14, 16, 19)");
});

test("on a phone, the current tab is scrolled into sight", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto("/suites/ddbench-starter");
  for (const name of ["Suites", /^Cases/])
    await expect(page.getByRole("link", { name })).toBeInViewport({ ratio: 0.9 });
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("a board is read, sorted and filtered", async ({ page }) => {
    await page.goto(BOARD);
    await expect(ranks(page)).toHaveText(TIER_1_RANKS);
    await sortBy(page, "With context");
    await expect(models(page).first()).toHaveText("GPT 5.4");
    await page.getByLabel("Weights").selectOption("open");
    await page.getByLabel("Find a model or agent").press("Enter");
    await expect(models(page)).toHaveCount(6);
  });
});

test("a board explains its facets, orders a scale, and leads from a view with no ranking to the published one", async ({
  page,
}) => {
  await page.goto(`${BOARD}/by/contamination`);
  await expect(page.getByText(/Tier 1 is the hardest\. Contamination: How likely/)).toBeVisible();
  await expect(page.getByRole("table").first().getByRole("columnheader")).toContainText(["Low", "Medium", "High"]);

  await page.goto(`${BOARD}?tier=all&language=Go`);
  await page.getByRole("link", { name: "See Go, Tier 1" }).click();
  await expect(row(page, /Claude Opus 4.6/)).toContainText("11/16");
});
