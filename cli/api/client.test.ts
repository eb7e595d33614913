import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import os from "node:os";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { faultline } from "@/test/process";
import { Api } from "./client";

// What a real instance does is in e2e/cli.spec.ts. These servers stand for what can go wrong on the way to one.
const ID = "0d6c9d0e-7c0b-4a55-9a52-0123456789ab";

async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

it("takes no token or key to where a redirect points", async () => {
  const reached = [];
  const elsewhere = await serve((request, response) => response.end(reached.push(request.url) && "{}"));
  const url = await serve((_request, response) => response.writeHead(307, { location: elsewhere }).end());
  await expect(new Api(url, "token").post("runs", { apiKey: "key" })).rejects.toThrow(`redirects to ${elsewhere}`);
  expect(reached).toEqual([]);
});

it("says when the address is some other site's", async () => {
  const url = await serve((_request, response) => response.end("<html>"));
  await expect(new Api(url).get("runs")).rejects.toThrow("did not answer as Faultline does");
});

it("waits through a restart of the server", async () => {
  const run = (status, pass) => JSON.stringify({ id: ID, suite: "s", status, trials: { total: 1, pass, fail: 0 } });
  const replies = [
    (response) => response.end(run("running", 0)),
    (response) => response.destroy(),
    (response) => response.writeHead(502).end("Bad Gateway"),
    (response) => response.end(run("done", 1)),
  ];
  const url = await serve((_request, response) => replies.shift()(response));
  const { code, stdout } = await faultline(["runs", ID, "--min-rate", "1", "--json"], {
    FAULTLINE_URL: `${url}/api/v1/`,
  });
  expect([code, JSON.parse(stdout).status, replies]).toEqual([0, "done", []]);
});

it("calls this machine's instance on loopback, but links to its public address", async () => {
  const run = { id: ID, status: "running", costUsd: 0, trials: { total: 1, pass: 0, fail: 0 } };
  const url = await serve((_request, response) => response.end(JSON.stringify(run)));
  const folder = mkdtempSync(path.join(os.tmpdir(), "faultline-public-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const instance = { pid: process.pid, url, publicUrl: "https://board.example" };
  writeFileSync(path.join(folder, "instance.json"), JSON.stringify(instance));
  const { stdout } = await faultline(["runs", ID], { FAULTLINE_DATA_DIR: folder, FAULTLINE_TOKEN: "token" });
  expect(stdout).toContain(`https://board.example/runs/${ID}`);
});

it("leaves no file after a download that breaks off", async () => {
  const url = await serve((_request, response) => response.write("half", () => response.destroy()));
  const cwd = mkdtempSync(path.join(os.tmpdir(), "faultline-export-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const { code, stderr } = await faultline(["export", ID], { FAULTLINE_URL: url }, { cwd });
  expect(stderr).toContain("The download broke off");
  expect([code, readdirSync(cwd)]).toEqual([2, []]);
});
