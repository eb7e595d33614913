/**
 * A page that is cached whole cannot carry a nonce, and Next.js puts its data in inline scripts whose hashes differ
 * from page to page. So inline script elements are allowed; handlers in attributes, eval and other origins are not.
 */
function contentSecurityPolicy(development: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'unsafe-inline'${development ? " 'unsafe-eval'" : ""}`,
    "script-src-attr 'none'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "frame-src 'none'",
    "frame-ancestors 'none'",
    "base-uri 'none'",
    "form-action 'self'",
  ].join("; ");
}

/** In the form that next.config.ts takes. */
export async function securityHeaders(): Promise<{ source: string; headers: { key: string; value: string }[] }[]> {
  const headers = Object.entries({
    "Content-Security-Policy": contentSecurityPolicy(process.env.NODE_ENV === "development"),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    // One-time links hold their token in the URL.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=(), payment=()",
    // Browsers heed this only over HTTPS.
    "Strict-Transport-Security": "max-age=31536000",
  }).map(([key, value]) => ({ key, value }));
  return [{ source: "/:path*", headers }];
}
