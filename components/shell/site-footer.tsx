import type { ReactElement } from "react";
import { Link } from "@/components/ui/link";
import type { NavItem } from "./main-nav";

const LINKS: NavItem[] = [
  { href: "/methods#credit", label: "Credit" },
  { href: "/import", label: "Import results" },
  { href: "/api-reference", label: "API" },
];

export function SiteFooter(): ReactElement {
  return (
    <footer className="mt-10 border-t text-xs text-muted">
      <div className="mx-auto flex max-w-[1360px] flex-wrap items-center justify-between gap-x-6 gap-y-2 px-4 py-4 sm:px-6">
        <p>
          The benchmarks and their published results are their authors&rsquo; work. Faultline is independent of them.
        </p>
        <nav aria-label="More" className="flex gap-4">
          {LINKS.map(({ href, label }) => (
            <Link key={href} href={href} className="quiet-link py-1">
              {label}
            </Link>
          ))}
        </nav>
      </div>
    </footer>
  );
}
