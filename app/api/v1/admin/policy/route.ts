import { changePolicy, getPolicy, Policy } from "@/lib/accounts/policy";
import { route } from "@/lib/http/route";

export const GET = route({
  summary: "Read the policy on sign-up, approval and quotas",
  access: "admin",
  response: Policy,
  handler: () => getPolicy(),
});

export const PATCH = route({
  summary: "Change the policy",
  access: "admin",
  body: Policy.partial(),
  response: Policy,
  handler: ({ viewer, body }) => changePolicy(viewer, body),
});
