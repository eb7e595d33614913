import { once } from "node:events";
import { createServer } from "node:http";
import { afterEach, beforeEach, expect, it } from "vitest";
import { cachePages } from "./page-cache";

let server, emit, readVersion, renders: number, whileRendering: () => unknown;

/** Each rendering says its number, and the cookie that it saw. */
async function render(request, response) {
  const number = ++renders;
  await whileRendering();
  if (request.url.includes("missing")) response.statusCode = 404;
  if (request.url.includes("cookie")) response.setHeader("Set-Cookie", "a=b");
  response.setHeader("Content-Type", "text/html; charset=utf-8");
  response.write(`${number} é`);
  response.end(Buffer.from(` ${request.headers.cookie}`));
}

beforeEach(async () => {
  [renders, whileRendering] = [0, () => {}];
  const listen = (onEvent) => {
    emit = onEvent;
    return async () => {};
  };
  const authenticate = async (headers) => {
    if (headers.get("authorization") !== "Bearer right") throw new Error("A wrong token.");
  };
  const { listener } = cachePages(render, listen, { trialVersion: () => readVersion(), authenticate });
  server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
});
afterEach(() => void server.close().closeAllConnections());

const fetchPage = (path, init?) => fetch(`http://127.0.0.1:${server.address().port}${path}`, init);
const get = async (path, init?) => (await fetchPage(path, init)).text();
const isKept = async (path, init?) => (await get(path, init)) === (await get(path, init));

it.each([
  "/",
  "/?from=feed",
  "/leaderboards/ddbench?tier=2",
  "/suites",
  "/entries/1/badge.svg",
  "/api/v1/leaderboards/ddbench",
])("keeps %s", async (path) => {
  expect(await isKept(path)).toBe(true);
});

it.each(["/runs", "/admin", "//admin", "/suitesx", "/api/v1/suites", "/suites/missing", "/suites/cookie"])(
  "does not keep %s",
  async (path) => expect(await isKept(path)).toBe(false),
);

it("leaves the router's requests and writes alone", async () => {
  expect([await isKept("/", { headers: { RSC: "1" } }), await isKept("/", { method: "POST" })]).toEqual([false, false]);
});

it("answers the API's board from memory for a right token, and leaves a wrong one to the route", async () => {
  const isKeptFor = (token) =>
    isKept("/api/v1/leaderboards/ddbench", { headers: { Authorization: `Bearer ${token}` } });
  expect([await isKeptFor("right"), await isKeptFor("wrong"), await isKeptFor("right")]).toEqual([true, false, true]);
});

it("answers with the whole page and its headers, and keeps queries and encodings apart", async () => {
  await get("/suites");
  const again = await fetchPage("/suites");
  expect(Object.fromEntries(again.headers)).toMatchObject({
    "content-type": "text/html; charset=utf-8",
    "x-faultline-cache": "hit",
  });
  expect(await again.text()).toBe("1 é undefined");
  expect(await get("/suites?page=2")).toMatch(/^2/);
  expect(await get("/suites", { headers: { "Accept-Encoding": "identity" } })).toMatch(/^3/);
});

it("renders a page that it keeps without the login, and any other with it", async () => {
  const headers = { Cookie: "login=1" };
  expect([await get("/", { headers }), await get("/runs", { headers })]).toEqual(["1 é undefined", "2 é login=1"]);
});

it("forgets its pages when a board changes or events may have been missed", async () => {
  const numbers = [];
  for (const event of [{ type: "work" }, { type: "work" }, { type: "board", suiteId: "s" }, { type: "connected" }]) {
    emit(event);
    numbers.push(parseInt(await get("/")));
  }
  expect(numbers).toEqual([1, 1, 2, 3]);
});

it("keeps a trial's page for visitors only, and only while its version can be read and is the same", async () => {
  const page = "/trials/6aa14d65-de49-4f2d-bb81-7e4f6718f535?pane=diff";
  readVersion = async () => "a";
  const member = { headers: { Cookie: "faultline-1.login=x" } };
  expect([await get(page, member), await get(page), await get(page, member), await get(page)]).toEqual([
    "1 é faultline-1.login=x",
    "2 é undefined",
    "3 é faultline-1.login=x",
    "2 é undefined",
  ]);
  readVersion = async () => "b";
  expect(await get(page)).toMatch(/^4/);
  readVersion = () => Promise.reject(new Error("The database is away."));
  expect(await get(page)).toMatch(/^5/);
});

it("does not keep a page that a change overtook", async () => {
  whileRendering = () => renders === 1 && emit({ type: "board", suiteId: "s" });
  expect([await get("/"), await get("/"), await get("/")].map((text) => parseInt(text))).toEqual([1, 2, 2]);
});

it("renders once for readers who arrive together", async () => {
  let arrived = 0;
  const everyone = new Promise((resolve) => server.on("request", () => ++arrived === 5 && resolve(null)));
  whileRendering = () => everyone;
  const pages = await Promise.all(Array.from({ length: 5 }, () => get("/")));
  expect(new Set(pages)).toEqual(new Set(["1 é undefined"]));
});
