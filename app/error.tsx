"use client";

import type { ReactElement } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";

export default function ErrorPage({ error }: { error: Error & { digest?: string } }): ReactElement {
  const reference = error.digest ? ` The server's log has the cause under ${error.digest}.` : "";
  return (
    <div className="mx-auto max-w-lg py-16">
      {/* The title of the page that failed may have failed with it. */}
      <title>Error · Faultline</title>
      <PageHeader
        title="This page could not be shown"
        description={`The fault is on our side: the database may be restarting.${reference}`}
      />
      <div className="flex flex-wrap gap-2">
        <Button variant="primary" onClick={() => location.reload()}>
          Try again
        </Button>
        <ButtonLink href="/">Leaderboards</ButtonLink>
      </div>
    </div>
  );
}
