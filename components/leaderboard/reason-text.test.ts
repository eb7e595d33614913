import { renderToStaticMarkup } from "react-dom/server";
import { expect, it } from "vitest";
import { ReasonText } from "./reason-text";

it.each([
  ["Done, but it raised signature, body_change.", "Done, but it was flagged for signature and body change."],
  ["Not done: f never ran. It also raised syntax.", "Not done: f never ran. It also was flagged for syntax."],
  ["The build raised an_error.", "The build raised an_error."],
])("shows %j in words", (reason, shown) => {
  expect(renderToStaticMarkup(ReasonText({ reason }))).toBe(shown);
});
