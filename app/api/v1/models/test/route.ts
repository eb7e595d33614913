import { z } from "zod";
import { route } from "@/lib/http/route";
import { forgivingParser } from "@/lib/input/forgiving";
import { ConnectionTest, testConnection } from "@/lib/runs/test-connection";

export const POST = route({
  summary: "Test a model's connection",
  description: "A worker makes one small call with this key. The key is not kept.",
  access: "member",
  body: ConnectionTest,
  parseBody: forgivingParser(ConnectionTest),
  response: z.object({ ok: z.boolean(), message: z.string().describe("The provider's own words, if it refused.") }),
  handler: ({ viewer, body }) => testConnection(body.model, viewer),
});
