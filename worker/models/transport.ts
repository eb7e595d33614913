import { isIP, type LookupFunction } from "node:net";
import { Agent, type Dispatcher, request } from "undici";
import { isGuarded, resolvePublicAddresses, type Resolver, systemResolver } from "@/lib/models/address-guard";
import type { Endpoint } from "@/lib/models/config";
import { ModelError } from "@/lib/models/model";
import { redactKeys } from "@/lib/support/secrets";
import { classifyConnectionError, classifyResponse } from "./faults";

export interface ProviderRequest {
  url: string;
  headers: Record<string, string>;
  body: Buffer;
  signal?: AbortSignal;
}

/** Posts once, and gives an answer with a 2xx status or throws a ModelError. It follows no redirect. */
export type Transport = (endpoint: Endpoint, request: ProviderRequest) => Promise<Dispatcher.ResponseData>;

// A reasoning model can be silent for many minutes.
const POOL = { headersTimeout: 20 * 60_000, bodyTimeout: 10 * 60_000, maxResponseSize: 64 << 20 };
export const MAX_ERROR_LENGTH = 16_000;

export function createTransport(resolve: Resolver): Transport {
  // Two pools, so that a guarded call never takes over a connection that was opened without the guard.
  const open = new Agent({ ...POOL, connect: { lookup: lookupWith(resolve) } });
  const guarded = new Agent({
    ...POOL,
    connect: { lookup: lookupWith((host) => resolvePublicAddresses(host, resolve)) },
  });

  return async (endpoint, { url, ...options }) => {
    try {
      const dispatcher = isGuarded(endpoint) ? guarded : open;
      const { hostname } = new URL(url);
      // Node connects to a literal address without a lookup.
      if (dispatcher === guarded && isIP(hostname.replace(/^\[|\]$/g, "")))
        await resolvePublicAddresses(hostname, resolve);
      const response = await request(url, { ...options, method: "POST", dispatcher });
      const { statusCode, headers, body } = response;
      if (statusCode >= 300) {
        const text = (await body.text()).slice(0, MAX_ERROR_LENGTH);
        const fault = classifyResponse(statusCode, headers, withoutKey(text, endpoint), { sent: options.body });
        const mend = statusCode === 404 && suspectBaseUrl(url);
        if (mend) fault.message = `${fault.message.replace(/\.?\s*$/, ".")} ${mend}`;
        throw fault;
      }
      if (!String(headers["content-type"]).includes("text/html")) return response;
      await body.dump();
      throw new ModelError("rejected", `${url} answers with a web page, not an API. Does the base URL lack "/v1"?`);
    } catch (error) {
      throw classifyConnectionError(error);
    }
  };
}

function suspectBaseUrl(url: string): string | null {
  const [, extra] = /(\/(?:chat\/completions|responses|messages))\/./.exec(url) ?? [];
  if (extra) return `End the base URL before "${extra}".`;
  return /\/v\d/.test(url) ? null : 'Does the base URL lack "/v1"?';
}

export const transport = createTransport(systemResolver);

export function withoutKey(text: string, { apiKey }: Endpoint): string {
  return redactKeys(text, apiKey ? [apiKey] : []);
}

function lookupWith(resolve: Resolver): LookupFunction {
  return (hostname, options, callback) => {
    resolve(hostname).then(
      (all) => (options.all ? callback(null, all) : callback(null, all[0]?.address ?? "", all[0]?.family)),
      (error: Error) => callback(error, ""),
    );
  };
}
