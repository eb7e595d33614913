import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { spawnLocal } from "./pipe";

test("a process's output waits for a reader that comes after its end", async () => {
  const pipe = spawnLocal(["echo", "still here"]);
  expect(await pipe.ended()).toEqual({ code: 0, stderr: "" });
  expect(await text(pipe.stdout)).toBe("still here\n");
});
