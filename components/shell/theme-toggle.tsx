"use client";

import { useLayoutEffect, type ReactElement } from "react";
import { THEME_KEY } from "./theme";

function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
  if (dataset.theme === system) localStorage.removeItem(THEME_KEY);
  else localStorage.setItem(THEME_KEY, dataset.theme);
}

/** Next.js renders error pages and most 404 pages in the browser alone, where `THEME_SCRIPT` does not run. */
function restoreTheme(): void {
  try {
    const theme = localStorage.getItem(THEME_KEY);
    if (theme) document.documentElement.dataset.theme = theme;
  } catch {
    // The browser keeps no storage, so no theme was chosen.
  }
}

export function ThemeToggle(): ReactElement {
  useLayoutEffect(restoreTheme, []);
  return (
    <button
      type="button"
      aria-label="Switch between light and dark"
      onClick={toggleTheme}
      className="grid size-8 place-items-center rounded-md text-muted hover:bg-subtle hover:text-ink"
    >
      <svg aria-hidden viewBox="0 0 16 16" className="size-4">
        <circle cx="8" cy="8" r="6.25" className="fill-none stroke-current stroke-[1.5]" />
        <path d="M8 2a6 6 0 0 1 0 12z" className="fill-current" />
      </svg>
    </button>
  );
}
