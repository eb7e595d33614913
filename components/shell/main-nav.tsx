"use client";

import { usePathname } from "next/navigation";
import type { ReactElement } from "react";
import { cx } from "@/components/ui/cx";
import { Link } from "@/components/ui/link";
import { ScrollingNav } from "@/components/ui/scrolling-nav";

export interface NavItem {
  href: string;
  label: string;
  /** The pages below its address are not its own. */
  exact?: boolean;
}

export function MainNav({ items }: { items: NavItem[] }): ReactElement {
  const pathname = usePathname();
  return (
    <ScrollingNav
      current={pathname}
      aria-label="Main"
      className="order-last -mx-2.5 flex w-full grow gap-0.5 overflow-x-auto pb-2 lg:order-none lg:w-auto lg:pb-0"
    >
      {items.map(({ href, label, exact }) => {
        const current = pathname === href || (!exact && pathname.startsWith(`${href}/`));
        return (
          <Link
            key={href}
            href={href}
            aria-current={current ? "page" : undefined}
            className={cx(
              "rounded-md px-2.5 py-1.5 font-medium whitespace-nowrap -outline-offset-2",
              current ? "bg-subtle" : "text-muted hover:text-ink",
            )}
          >
            {label}
          </Link>
        );
      })}
    </ScrollingNav>
  );
}
