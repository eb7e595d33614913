/** Notes a view's state in the address, without loading anything. An empty value is left out. */
export function rememberInUrl(values: Record<string, string | number | null>): void {
  const url = new URL(window.location.href);
  for (const [name, value] of Object.entries(values)) {
    if (value) url.searchParams.set(name, String(value));
    else url.searchParams.delete(name);
  }
  if (url.href === window.location.href) return;
  url.hash = "";
  window.history.replaceState(null, "", url);
}
