import { expect, it } from "vitest";
import { fileFindings } from "./files";

it("lets requested tests add files and extend tests, but not overwrite a fixture", () => {
  const task = { subset: "exec_testing", target: { path: "price.py", name: "gross" }, asksForTests: true };
  const changes = [
    { path: "tests/test_old.py", status: "modified" },
    { path: "tests/expected.json", status: "modified" },
    { path: "tests/new.json", status: "added" },
  ];
  expect(fileFindings("corrected", task, changes)).toMatchObject([
    { metric: "file_update", path: "tests/expected.json" },
  ]);
});
