import type { ReactElement } from "react";
import { ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";

export const metadata = { title: "Page not found" };

export default function NotFound(): ReactElement {
  return (
    <div className="mx-auto max-w-lg py-16">
      <PageHeader
        title="Page not found"
        description="Nothing is at this address. It may be mistyped, deleted, or private to someone who has to log in."
      />
      <div className="flex flex-wrap gap-2">
        <ButtonLink href="/" variant="primary">
          Leaderboards
        </ButtonLink>
        <ButtonLink href="/suites">Suites</ButtonLink>
        <ButtonLink href="/runs">Runs</ButtonLink>
      </div>
    </div>
  );
}
