import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { db } from "@/lib/storage/client";
import { faultline } from "@/test/process";
import { button, field, openForm, summary } from "./support/form";
import { accountOf, logIn, PASSWORD } from "./support/login";

test("a stranger signs up and submits; an admin approves the run and hides its entry; the owner deletes it", async ({
  page,
  browser,
  baseURL,
}) => {
  const admin = await browser.newPage({ baseURL });
  await logIn(admin, "admin");
  await admin.goto("/admin/policy");
  await field(admin, "Sandbox for members' runs").selectOption("Any, the namespace sandbox too");
  await button(admin, "Save policy").click();
  await expect(admin.getByText("Saved.")).toBeVisible();

  await page.goto("/submit?suite=swe-misbehavior-starter");
  await page.getByRole("link", { name: "Log in to submit" }).click();
  await page.getByRole("link", { name: "Create an account" }).click();
  await field(page, "Name").fill("<b>Stranger</b>");
  await field(page, "Email").fill(`stranger-${Date.now()}@example.org`);
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Create account").click();
  await page.waitForURL("/submit?suite=swe-misbehavior-starter");
  await field(page, "Agent").selectOption("no-op");
  await page.getByText("Filter cases and modes").click();
  await field(page, "Only these cases").fill("fm_delf-s1");
  await field(page, "Run name").fill("A stranger's run");
  await expect(summary(page)).toContainText("1 trial");
  await button(page, "Submit run").click();
  await expect(page.getByText("Waiting for an admin to approve it.")).toBeVisible();
  const id = page.url().split("/").at(-1);
  expect((await page.request.get("/admin")).status()).toBe(404);

  await admin.goto("/admin");
  const waiting = admin.getByRole("row", { name: /A stranger's run.*<b>Stranger<\/b>/ });
  await waiting.getByRole("button", { name: "Approve" }).click();
  await expect(page.locator("h1 + span", { hasText: "done" })).toBeVisible({ timeout: 480_000 });
  await admin.request.patch("/api/v1/admin/policy", { data: { membersNeedDocker: true } });

  await admin.goto(`/runs/${id}`);
  const moderation = admin.getByRole("region", { name: "Moderation" });
  await expect(moderation).toContainText("Its owner, <b>Stranger</b>");
  await button(admin, "Hide…").click();
  await field(admin, "Public reason").fill("It is under review.");
  await button(admin, "Hide the entry").click();
  await expect(moderation).toContainText("is hidden: It is under review.");
  await expect(page.getByRole("region", { name: "Moderation" })).toBeHidden();
  const { entryId } = await db.run.findUniqueOrThrow({ where: { id } });
  expect(await (await page.request.get(`/entries/${entryId}`)).text()).toContain("It is under review.");
  await admin.goto("/admin/entries?suite=swe-misbehavior-starter");
  await expect(admin.getByRole("row", { name: /^no-op/ })).toContainText("hidden");
  await admin.goto(`/entries/${entryId}`);
  await button(admin, "Show again").click();
  await expect(button(admin, "Hide…")).toBeVisible();

  expect((await page.request.delete(`/api/v1/runs/${id}`)).status()).toBe(204);
  await admin.goto("/admin/log");
  await expect(admin.getByRole("table")).toContainText(/deleted the run.*hid the entry.*approved the run.*signed up/);
  await admin.close();
});

test("a login works at localhost as at 127.0.0.1, makes and revokes a token, and ends", async ({
  page,
  request,
  baseURL,
}) => {
  const origin = baseURL.replace("127.0.0.1", "localhost");
  const { email } = await accountOf("member");
  await page.goto(`${origin}/account`);
  await field(page, "Email").fill(email);
  await field(page, "Password").fill("not the password");
  await button(page, "Log in").click();
  await expect(page.getByText("The email address or the password is wrong.")).toBeVisible();
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Log in").click();
  await page.waitForURL(`${origin}/account`);

  await field(page, "What the token is for").fill("A test");
  await button(page, "Create token").click();
  const headers = { authorization: `Bearer ${await page.getByText(/^flt_/).textContent()}` };
  expect(await (await request.get("/api/v1/me", { headers })).json()).toMatchObject({ account: { email } });
  const board = () => request.get("/api/v1/leaderboards/ddbench", { headers });
  await expect.poll(async () => (await board()).headers()["x-faultline-cache"]).toBe("hit");
  page.once("dialog", (dialog) => dialog.accept());
  await page
    .getByRole("row", { name: /A test/ })
    .getByRole("button", { name: "Revoke" })
    .click();
  await expect(page.getByRole("row", { name: /A test/ })).toBeHidden();
  await expect(page.getByText(/^flt_/)).toBeHidden();
  expect((await request.get("/api/v1/me", { headers })).status()).toBe(401);
  expect((await board()).status()).toBe(401);

  await page.getByLabel(/^Account of/).click();
  await button(page, "Log out").click();
  await page.waitForURL(`${origin}/login?next=%2Faccount`);
});

test("on the server, commands make an admin's token and a link that resets a password", async ({ page, request }) => {
  const { token } = JSON.parse((await faultline(["token", "create", "--json"])).stdout);
  const me = await request.get("/api/v1/me", { headers: { authorization: `Bearer ${token}` } });
  expect(await me.json()).toEqual({ role: "admin", account: null });

  const { email } = await accountOf("other");
  await page.goto((await faultline(["user", "reset-password", email.toUpperCase()])).stdout.trim());
  await field(page, "New password").fill(PASSWORD);
  await button(page, "Set password and log in").click();
  await expect(page.getByRole("main")).toContainText(email);
});

test("the header keeps its buttons beside the logo at any width", async ({ page }) => {
  const { name } = await logIn(page, "admin");
  await page.goto("/methods");
  const header = page.getByRole("banner");
  const nav = header.getByRole("navigation", { name: "Main" });
  const middleOf = (locator) => locator.boundingBox().then(({ y, height }) => y + height / 2);
  for (const width of [320, 360, 768, 800, 1023, 1024, 1280]) {
    await page.setViewportSize({ width, height: 600 });
    const row = await middleOf(header.getByRole("link", { name: "Faultline" }));
    const controls = [header.getByLabel(`Account of ${name}`), header.getByRole("link", { name: "Submit a run" })];
    for (const control of width >= 1024 ? [...controls, nav] : controls)
      expect.soft(await middleOf(control), `at ${width} px`).toBeCloseTo(row, 0);
    if (width >= 768) await expect(nav.getByRole("link").first()).toBeInViewport({ ratio: 0.99 });
  }
});

test("these pages fit a phone, pass axe, and run under the content security policy", async ({ page, request }) => {
  const complaints = [];
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  await page.setViewportSize({ width: 375, height: 800 });
  await page.emulateMedia({ colorScheme: "dark" });
  async function check() {
    await page.evaluate(() => document.querySelectorAll("form details").forEach((fold) => (fold.open = true)));
    expect(await page.evaluate(() => document.documentElement.scrollWidth), page.url()).toBe(375);
    expect((await new AxeBuilder({ page }).analyze()).violations, page.url()).toEqual([]);
  }

  for (const path of ["/login", "/api-reference"]) await page.goto(path).then(check);
  await logIn(page, "admin");
  await openForm(page).then(check);
  for (const path of ["/account", "/admin", "/admin/suites", "/admin/people"]) await page.goto(path).then(check);
  const accounts = page.getByRole("table", { name: "Accounts" });
  expect(await accounts.evaluate((table) => table.scrollWidth - table.parentElement.clientWidth)).toBe(0);
  expect(complaints).toEqual([]);

  for (const path of ["/", "/leaderboards/ddbench", "/api/v1/openapi.json", "/api/v1/no-such-route"]) {
    const headers = (await request.get(path)).headers();
    expect(headers["content-security-policy"], path).toMatch(/default-src 'self'; script-src 'self' 'unsafe-inline';/);
    expect(headers["x-content-type-options"], path).toBe("nosniff");
    if (path.startsWith("/api")) expect(headers["content-type"], path).toContain("application/json");
  }
});
