/// <reference types="next" />
import { type Endpoint, endpointsOf, type RouteModule } from "@/lib/http/openapi";

/** Found by file name, so that no route can be left out of the reference. */
export function listEndpoints(): Endpoint[] {
  return endpointsOf(import.meta.glob<RouteModule>(["./**/route.ts", "!./openapi.json/route.ts"], { eager: true }));
}
