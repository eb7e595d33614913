import { listEndpoints } from "@/app/api/v1/endpoints";
import { openApiDocument } from "@/lib/http/openapi";

export const dynamic = "force-static";

export function GET(): Response {
  return Response.json(openApiDocument(listEndpoints()));
}
