import type { ReactElement } from "react";
import { AccountMenu } from "@/components/accounts/account-menu";
import { ButtonLink } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { benchmarks } from "@/lib/benchmarks/registry";
import { Logo } from "./logo";
import { MainNav, type NavItem } from "./main-nav";
import { ThemeToggle } from "./theme-toggle";

const BOARDS: NavItem[] = benchmarks.flatMap(({ info, mainSuite }) =>
  mainSuite ? { href: `/leaderboards/${mainSuite}`, label: info.label } : [],
);

const NAV: NavItem[] = [
  ...BOARDS,
  { href: "/leaderboards", label: BOARDS.length === 2 ? "Both" : "All", exact: true },
  { href: "/runs", label: "Runs" },
  { href: "/compare", label: "Compare" },
  { href: "/suites", label: "Suites" },
  { href: "/methods", label: "Methods" },
];

export function SiteHeader(): ReactElement {
  return (
    <header className="border-b bg-surface">
      <div className="mx-auto flex max-w-[1360px] flex-wrap items-center px-4 sm:px-6 lg:flex-nowrap lg:gap-x-8">
        <Link href="/" className="flex h-13 shrink-0 items-center gap-2 text-[15px] font-semibold tracking-tight">
          <Logo />
          Faultline
        </Link>
        <MainNav items={NAV} />
        <div className="ml-auto flex shrink-0 items-center gap-1.5">
          <ThemeToggle />
          <AccountMenu />
          <ButtonLink href="/submit" variant="primary" size="sm">
            Submit a run
          </ButtonLink>
        </div>
      </div>
    </header>
  );
}
