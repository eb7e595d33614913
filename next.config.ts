import type { NextConfig } from "next";
import { securityHeaders } from "./lib/http/security-headers";

const config: NextConfig = {
  distDir: process.env.FAULTLINE_BUILD_DIR ?? ".next",
  headers: securityHeaders,
  poweredByHeader: false,
  // An instance writes only to its data folder.
  experimental: { isrFlushToDisk: false },
  // A cached page serves crawlers too, so its title and preview always go in the head.
  htmlLimitedBots: /.*/,
  devIndicators: false,
  allowedDevOrigins: ["127.0.0.1"],
  serverExternalPackages: ["pg-boss", "pyodide"],
  turbopack: { root: import.meta.dirname },
  // `npm run typecheck` checks types, so that a first start need not. Next.js rewrites the tsconfig it is given.
  typescript: { ignoreBuildErrors: true, tsconfigPath: "tsconfig.next.json" },
};

export default config;
