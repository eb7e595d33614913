import { once } from "node:events";
import { createServer } from "node:net";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { freePort } from "@/cli/startup/ports";
import { useInstance } from "@/test/pipeline";
import { faultline } from "@/test/process";

useInstance();

async function doctor(env) {
  const noDocker = { DOCKER_HOST: `unix://${path.join(process.env.FAULTLINE_DATA_DIR, "absent.sock")}` };
  const { code, stdout } = await faultline(["doctor", "--json"], { ...noDocker, FAULTLINE_URL: undefined, ...env });
  return { code, ...Object.fromEntries(JSON.parse(stdout).checks.map((check) => [check.name, check])) };
}

it("is content with one sandbox, and says how to get the other", async () => {
  expect(await doctor({ FAULTLINE_SANDBOX: "auto", PORT: String(await freePort()) })).toMatchObject({
    code: 0,
    Database: { status: "ok" },
    "Namespace sandbox": { status: "ok" },
    "Docker sandbox": { status: "warn", detail: expect.stringContaining("Start Docker") },
  });
});

it("reports every fault at once, each with its remedy", async () => {
  const squatter = createServer().listen(0, "127.0.0.1");
  await once(squatter, "listening");
  onTestFinished(() => void squatter.close());
  const url = Object.assign(new URL(process.env.DATABASE_URL), { pathname: "absent" });
  const env = { PORT: String(squatter.address().port), DATABASE_URL: url.href, FAULTLINE_SANDBOX: "docker" };
  expect(await doctor(env)).toMatchObject({
    code: 1,
    Site: { status: "fail", detail: expect.stringContaining("set PORT") },
    Database: { status: "fail", detail: expect.stringContaining("Check DATABASE_URL") },
    "Docker sandbox": { status: "fail" },
  });
});
