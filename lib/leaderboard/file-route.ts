import { Problem } from "@/lib/errors";
import { queryOf } from "@/lib/http/parse";
import { errorResponse } from "@/lib/http/respond";
import type { Query } from "./query";
import { findPublicEntry } from "./results";
import { fileName, SHEET_TYPES, writeSheet, type Sheet, type SheetFormat } from "./sheet";
import { getSuite, type SuiteWithCases } from "./suite";
import { choiceOf } from "./view";

type Handler<Params> = (request: Request, context: { params: Promise<Params> }) => Promise<Response>;

/** For the files that belong to pages, such as a badge. They are public, and no part of the API. */
export function fileRoute<Params>(respond: (params: Params, query: Query) => Promise<Response>): Handler<Params> {
  return async (request, { params }) => {
    try {
      return await respond(await params, queryOf(request));
    } catch (error) {
      return errorResponse(error, request);
    }
  };
}

export function sheetResponse(name: string, sheet: Sheet, query: Query): Response {
  const format = choiceOf<SheetFormat>(query, "format", ["csv", "json"]) ?? "csv";
  return new Response(writeSheet(sheet, format), {
    headers: {
      "Content-Type": SHEET_TYPES[format],
      "Content-Disposition": `attachment; filename="${fileName(name, format)}"`,
    },
  });
}

export async function suiteOfEntry(entryId: string): Promise<SuiteWithCases> {
  const entry = await findPublicEntry(entryId);
  if (!entry || entry.hiddenReason !== null) throw new Problem("not_found", "There is no such entry.");
  return getSuite(entry.suiteId);
}
