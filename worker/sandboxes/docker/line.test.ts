import { setImmediate as tick } from "node:timers/promises";
import { expect, it } from "vitest";
import { createLine } from "./line";

it("runs work in order, and goes on after a failure", async () => {
  const line = createLine(1, 600_000);
  const seen = [];
  const work = (name) =>
    line(async () => {
      seen.push(`${name} begins`);
      await tick();
      seen.push(`${name} ends`);
      if (name === "a") throw new Error("a failed");
      return name;
    }).catch(String);

  expect(await Promise.all(["a", "b"].map(work))).toEqual(["Error: a failed", "b"]);
  expect(seen).toEqual(["a begins", "a ends", "b begins", "b ends"]);
});

it("lets the next pass work that is slow, which still gets its result", async () => {
  const line = createLine(1, 1);
  let finish;
  const slow = line(() => new Promise((resolve) => (finish = resolve)));
  await line(async () => finish("done"));
  expect(await slow).toBe("done");
});
