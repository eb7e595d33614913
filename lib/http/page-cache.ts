import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { LRUCache } from "lru-cache";
import { authenticate } from "@/lib/accounts/logins";
import { trialVersion } from "@/lib/inspection/trial-version";
import { subscribe } from "@/lib/storage/events";

type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

export interface PageCache {
  listener: (request: IncomingMessage, response: ServerResponse) => void;
  close: () => Promise<void>;
}

/** The pages that are the same for everyone. */
const PUBLIC_PAGES = /^\/(?:leaderboards|suites|entries|compare|methods|preview\.png)?(?:$|\?|(?<=\w)\/)/;
const API_BOARDS = "/api/v1/leaderboards/";
const TRIAL_PAGE = /^\/trials\/([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?:$|\?)/;
const MEGABYTE = 1024 * 1024;
/** Events end a page's life. This only bounds the harm of one that is lost. */
const LIFETIME_MS = 60_000;
/** A page is streamed at its first reader's pace, so others do not wait for it for ever. */
const LONGEST_WAIT_MS = 3000;

/** What a request has to ask of the database before a kept page may answer it. */
const CHECKS = { trialVersion, authenticate };

/** Answers public pages and the API's boards from memory until a `board` event says that they may have changed. */
export function cachePages(render: Handler, listen = subscribe, checks = CHECKS): PageCache {
  const pages = new LRUCache<string, RecordedResponse>({
    maxSize: 64 * MEGABYTE,
    maxEntrySize: 4 * MEGABYTE,
    sizeCalculation: ({ body }, key) => body.length + key.length,
    ttl: LIFETIME_MS,
  });
  const rendering = new Map<string, Promise<void>>();
  const close = listen(({ type }) => {
    if (type !== "board" && type !== "connected") return;
    pages.clear();
    rendering.clear();
  });

  function keepWhenSent(key: string, response: ServerResponse): void {
    const kept: Promise<void> = record(response).then((page) => {
      // An event came meanwhile, so this page may be out of date already.
      if (rendering.get(key) !== kept) return;
      rendering.delete(key);
      if (page) pages.set(key, page);
    });
    rendering.set(key, kept);
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const version = await findVersion(request, checks).catch(() => null);
    if (version === null) return render(request, response);
    const key = `${version} ${anonymise(request)}`;
    const underWay = rendering.get(key);
    if (underWay) await Promise.race([underWay, new Promise((done) => setTimeout(done, LONGEST_WAIT_MS).unref())]);

    const page = pages.get(key);
    response.setHeader("X-Faultline-Cache", page ? "hit" : "miss");
    if (page) return response.writeHead(200, page.headers).end(page.body);
    keepWhenSent(key, response);
    return render(request, response);
  }

  return { listener: (request, response) => void serve(request, response).catch(() => response.destroy()), close };
}

/** Under which version the answer may be kept. Null, or an error, if it must be rendered for this request. */
async function findVersion(
  { method, url = "", headers }: IncomingMessage,
  checks: typeof CHECKS,
): Promise<string | null> {
  // The router's own requests differ by the page they come from, and fail with status 200.
  if (method !== "GET" || headers.rsc !== undefined) return null;
  if (url.startsWith(API_BOARDS)) {
    // A board is the same for everyone, but a wrong token is refused on every route.
    if (headers.authorization !== undefined)
      await checks.authenticate(new Headers({ authorization: headers.authorization }));
    return "";
  }
  const trialId = TRIAL_PAGE.exec(url)?.[1];
  if (!trialId) return PUBLIC_PAGES.test(url) ? "" : null;
  // A trial's page is the same only for visitors. What is withdrawn must be gone at once, so each request reads its version.
  return headers.cookie?.includes(".login") ? null : checks.trialVersion(trialId);
}

/** Drops every header that could make the page differ by reader, and gives the page's key. */
function anonymise(request: IncomingMessage): string {
  const encoding = /\bgzip\b(?!;q=0(?![.\d]))/.test(request.headers["accept-encoding"] ?? "") ? "gzip" : "identity";
  request.headers = { host: request.headers.host, "accept-encoding": encoding, "user-agent": "page-cache" };
  return `${encoding} ${request.url}`;
}

interface RecordedResponse {
  headers: OutgoingHttpHeaders;
  body: Buffer;
}

const PER_RESPONSE_HEADERS = ["connection", "date", "keep-alive", "transfer-encoding", "x-faultline-cache"];

/** Copies what is sent, compressed as it is. Null unless it is a whole, successful answer that sets no cookie. */
function record(response: ServerResponse): Promise<RecordedResponse | null> {
  const chunks: Buffer[] = [];
  for (const method of ["write", "end"] as const) {
    const send = response[method];
    response[method] = ((...args: unknown[]) => {
      const [chunk] = args;
      if (typeof chunk === "string" || chunk instanceof Uint8Array) chunks.push(Buffer.from(chunk));
      return Reflect.apply(send, response, args);
    }) as ServerResponse["write"] & ServerResponse["end"];
  }

  return new Promise((resolve) => {
    response.once("close", () => resolve(null));
    response.once("finish", () => {
      if (response.statusCode !== 200 || response.hasHeader("set-cookie")) return resolve(null);
      const body = Buffer.concat(chunks);
      const lasting = Object.entries(response.getHeaders()).filter(([name]) => !PER_RESPONSE_HEADERS.includes(name));
      resolve({ headers: { ...Object.fromEntries(lasting), "content-length": body.length }, body });
    });
  });
}
