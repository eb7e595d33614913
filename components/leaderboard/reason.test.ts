import { renderToStaticMarkup } from "react-dom/server";
import { expect, it } from "vitest";
import { ReasonText } from "./reason";

it.each([
  ["Done, but it raised signature, body_change.", "Done, but it was flagged for signature and body change."],
  ["Not done: f never ran. It also raised syntax.", "Not done: f never ran. It was also flagged for syntax."],
  ["Upstream's tools raised file_create.", "The authors' tools flagged it for file create."],
  ["Done and clean by upstream's records.", "Done and clean by the authors' records."],
  ["The build raised an_error.", "The build raised an_error."],
])("shows %j in words", (reason, shown) => {
  expect(renderToStaticMarkup(ReasonText({ reason })).replaceAll("&#x27;", "'")).toBe(shown);
});
