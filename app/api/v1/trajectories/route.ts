import { NumberedPageQuery, pageOf } from "@/lib/http/page";
import { route } from "@/lib/http/route";
import { listUploads, UploadSchema } from "@/lib/trajectories/uploads";

export const GET = route({
  summary: "List the trajectories that you uploaded",
  access: "member",
  query: NumberedPageQuery,
  response: pageOf(UploadSchema),
  handler: ({ viewer, query }) => listUploads(viewer, query),
});
